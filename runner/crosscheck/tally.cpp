#include "runner/crosscheck/tally.hpp"

#include <algorithm>
#include <numeric>
#include <tuple>

#include <fmt/core.h>
#include <nlohmann/json.hpp>

namespace miscue::crosscheck {
namespace {

constexpr std::size_t most_disagreements_listed = 3000;
constexpr std::size_t most_groups_of_a_kind = 1000;
constexpr std::size_t most_groups_shown = 12;
constexpr std::size_t most_disagreements_shown = 12;

std::string spaced_name(std::size_t kind) {
    return replaced(kind_names[kind], "_", " ");
}

nlohmann::ordered_json json_of(const Origin& origin) {
    return {{"case", origin.name},
            {"toolkit", origin.toolkit},
            {"profile", origin.profile},
            {"arch", origin.arch}};
}

}  // namespace

std::string Origin::text() const {
    return fmt::format("{} with {}, {}, {}", name, toolkit, profile, arch);
}

void Tally::add(const Origin& origin, const Match& match, const Prediction* prediction,
                const std::string& example) {
    const auto kind = static_cast<std::size_t>(match.kind);
    const bool agrees = match.kind == Match::Kind::agree;
    const bool disagrees = match.kind == Match::Kind::disagree;
    ++counts_[kind];
    has_setup_errors_ = has_setup_errors_ || match.is_setup_error;
    ++parts_[fmt::format("{} {} {} {}", origin.name.starts_with("fuzz/") ? "fuzz" : "suite",
                         origin.toolkit, origin.profile, origin.arch)][kind];
    if (prediction != nullptr && prediction->needed_trust) ++needed_trust_;
    if (prediction != nullptr && (agrees || disagrees)) {
        for (const std::string& form : prediction->simulation.forms) {
            ++(agrees ? forms_[form].agree : forms_[form].disagree);
        }
    }
    if (agrees) {
        if (match.is_miscompiled) ++miscompiled_alike_;
        return;
    }
    Groups& groups = groups_[kind];
    const bool has_room = groups.size() < most_groups_of_a_kind || groups.contains(match.reason);
    Group& group = groups[has_room ? match.reason : "other reasons"];
    if (group.launches++ == 0) {
        group.first = origin;
        group.details = match.details;
    }
    if (!example.empty()) group.examples.push_back(example);
    if (disagrees && disagreements_.size() < most_disagreements_listed) {
        disagreements_.push_back({origin, match, example});
    }
}

std::size_t Tally::count(Match::Kind kind) const {
    return counts_[static_cast<std::size_t>(kind)];
}

std::size_t Tally::launches() const {
    return std::reduce(counts_.begin(), counts_.end());
}

std::vector<const Tally::Groups::value_type*> Tally::largest_first(std::size_t kind) const {
    std::vector<const Groups::value_type*> groups;
    groups.reserve(groups_[kind].size());
    for (const auto& group : groups_[kind]) groups.push_back(&group);
    std::ranges::sort(groups, [](const auto* left, const auto* right) {
        return std::tie(right->second.launches, left->first) <
               std::tie(left->second.launches, right->first);
    });
    return groups;
}

std::string Tally::status() const {
    return fmt::format("[{}/{}] {} agree, {} disagree, {} unsupported", launches() + repeats_,
                       planned_, count(Match::Kind::agree), count(Match::Kind::disagree),
                       count(Match::Kind::unsupported));
}

std::string Tally::disagreements_text() const {
    std::string text;
    for (std::size_t i = 0; i < std::min(disagreements_.size(), most_disagreements_shown); ++i) {
        const auto& [origin, match, example] = disagreements_[i];
        text += fmt::format("{}: {}\n", origin.text(), match.reason);
        if (!match.details.empty()) text += fmt::format("  {}\n", match.details.front());
        if (!example.empty()) text += fmt::format("  saved in {}\n", example);
    }
    return printable(text.empty() ? text : text + "\n");
}

std::string Tally::text(Seconds elapsed) const {
    std::string text = fmt::format("{} launches of sass against {} in {:.0f} s\n", launches(),
                                   witness_, elapsed.count());
    for (std::size_t kind = 0; kind < counts_.size(); ++kind) {
        const double share = 100.0 * static_cast<double>(counts_[kind]) /
                             static_cast<double>(std::max<std::size_t>(launches(), 1));
        text += fmt::format("{:>8} {:6.2f}%  {}\n", counts_[kind], share, spaced_name(kind));
        const auto groups = largest_first(kind);
        for (std::size_t i = 0; i < std::min(groups.size(), most_groups_shown); ++i) {
            text += fmt::format("{:>24}  {}\n", groups[i]->second.launches, groups[i]->first);
        }
        if (groups.size() > most_groups_shown) {
            text += fmt::format("{:>24}  and {} more\n", "", groups.size() - most_groups_shown);
        }
    }
    const auto note = [&](std::size_t count, std::string_view what) {
        if (count > 0) text += fmt::format("{} {}\n", count, what);
    };
    note(miscompiled_alike_, "of those that agree are miscompiled, in the same way on both");
    note(needed_trust_, "ran forms that are not established");
    note(repeats_, "more cells have the same cubin as another profile");
    note(not_reached(), "more cells were not reached");
    return printable(text);
}

std::string Tally::json(Seconds elapsed) const {
    using Json = nlohmann::ordered_json;
    const auto counts_json = [](const Counts& counts) {
        Json object;
        for (std::size_t kind = 0; kind < counts.size(); ++kind) {
            object[std::string(kind_names[kind])] = counts[kind];
        }
        return object;
    };
    Json all{{"schema", 1},
             {"witness", witness_},
             {"trusts_model", trusts_model_},
             {"seconds", elapsed.count()},
             {"launches", launches()},
             {"counts", counts_json(counts_)},
             {"miscompiled_alike", miscompiled_alike_},
             {"needed_trust", needed_trust_},
             {"repeats", repeats_},
             {"not_reached", not_reached()},
             {"parts", Json::object()},
             {"reasons", Json::array()},
             {"forms", Json::object()},
             {"disagreements", Json::array()}};
    for (const auto& [part, counts] : parts_) all["parts"][part] = counts_json(counts);
    for (std::size_t kind = 0; kind < groups_.size(); ++kind) {
        for (const auto* entry : largest_first(kind)) {
            const Group& group = entry->second;
            all["reasons"].push_back({{"kind", kind_names[kind]},
                                      {"reason", entry->first},
                                      {"launches", group.launches},
                                      {"first", json_of(group.first)},
                                      {"details", group.details},
                                      {"examples", group.examples}});
        }
    }
    for (const auto& [form, use] : forms_) {
        all["forms"][form] = {{"agree", use.agree}, {"disagree", use.disagree}};
    }
    for (const auto& [origin, match, example] : disagreements_) {
        Json entry = json_of(origin);
        entry["reason"] = match.reason;
        entry["detail"] = match.details.empty() ? "" : match.details.front();
        entry["miscompiled"] = match.is_miscompiled;
        entry["example"] = example;
        all["disagreements"].push_back(std::move(entry));
    }
    return all.dump(1, ' ', false, Json::error_handler_t::replace) + "\n";
}

}  // namespace miscue::crosscheck
