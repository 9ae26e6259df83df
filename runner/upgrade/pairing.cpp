#include "runner/upgrade/pairing.hpp"

#include <algorithm>
#include <map>

#include <fmt/core.h>

#include "base/results/observation.hpp"
#include "base/support/error.hpp"

namespace miscue::upgrade {
namespace {

/// By the start of its version, or by the path that the run was given for it.
bool answers_to(const RunRecord& run, const std::string& toolkit, const std::string& given) {
    if (toolkit.starts_with(given + ".") || version_in(toolkit) == given) return true;
    const auto record = std::ranges::find(run.toolkits, toolkit, &ToolkitRecord::name);
    if (record == run.toolkits.end()) return false;
    const std::filesystem::path path(given);
    return record->nvcc == path || record->nvcc == path / "bin/nvcc";
}

Words toolkits_of(const Side& side) {
    Words all = toolkits_in(*side.run);
    if (side.toolkit.empty()) return all;
    if (std::ranges::count(all, side.toolkit) > 0) return {side.toolkit};
    Words named;
    for (const std::string& toolkit : all) {
        if (answers_to(*side.run, toolkit, side.toolkit)) named.push_back(toolkit);
    }
    if (named.size() == 1) return named;
    throw UsageError(fmt::format("`{}` has {} toolkit `{}`", side.name,
                                 named.empty() ? "no" : "more than one", side.toolkit),
                     fmt::format("it has {}", all.empty() ? "none" : join(all, ", ")));
}

/// `12.9` for `12.9.86`.
std::string_view release_of(std::string_view toolkit) {
    return toolkit.substr(0, toolkit.find('.', toolkit.find('.') + 1));
}

/// For each new toolkit that has one, the old toolkit to hold it against.
std::map<std::string, std::string> match_toolkits(Words olds, const Words& news) {
    if (olds.size() == 1 && news.size() == 1) return {{news[0], olds[0]}};
    std::map<std::string, std::string> matches;
    using Likeness = std::string_view (*)(std::string_view);
    const Likeness name = [](std::string_view toolkit) { return toolkit; };
    for (const Likeness likeness : {name, &release_of}) {
        for (const std::string& toolkit : news) {
            const auto like = std::ranges::find(olds, likeness(toolkit), likeness);
            if (like != olds.end() && matches.emplace(toolkit, *like).second) olds.erase(like);
        }
    }
    return matches;
}

int compare_places(const Result* left, const Result* right) {
    if (const int order = left->case_name.compare(right->case_name)) return order;
    if (const int order = left->profile.compare(right->profile)) return order;
    return left->arch.compare(right->arch);
}

std::vector<const Result*> sorted_cells(const RunRecord& run, const std::string& toolkit) {
    std::vector<const Result*> cells;
    for (const Result& cell : run.results) {
        if (cell.toolkit == toolkit) cells.push_back(&cell);
    }
    std::ranges::stable_sort(cells, [](const Result* left, const Result* right) {
        const int order = compare_places(left, right);
        return order != 0 ? order < 0 : left->verdict < right->verdict;
    });
    return cells;
}

void join_cells(const std::vector<const Result*>& olds, const std::vector<const Result*>& news,
                std::string_view toolkit, std::vector<CellPair>& pairs) {
    auto before = olds.begin();
    auto after = news.begin();
    while (before != olds.end() || after != news.end()) {
        const int order = before == olds.end()  ? 1
                          : after == news.end() ? -1
                                                : compare_places(*before, *after);
        pairs.push_back(
            {order <= 0 ? *before++ : nullptr, order >= 0 ? *after++ : nullptr, toolkit});
    }
}

}  // namespace

Words toolkits_in(const RunRecord& run) {
    Words names;
    for (const ToolkitRecord& toolkit : run.toolkits) add_once(names, toolkit.name);
    for (const Result& cell : run.results) add_once(names, cell.toolkit);
    std::ranges::sort(names, is_older_toolkit);
    return names;
}

Pairing pair_cells(const Side& old_side, const Side& new_side) {
    if (old_side.run->kind != new_side.run->kind) {
        throw UsageError(fmt::format("`{}` was made by `{}` and `{}` by `{}`", old_side.name,
                                     old_side.run->kind, new_side.name, new_side.run->kind),
                         "compare the results of one command");
    }
    Pairing pairing{toolkits_of(old_side), toolkits_of(new_side)};
    const auto matches = match_toolkits(pairing.old_toolkits, pairing.new_toolkits);
    if (matches.empty() && !pairing.old_toolkits.empty() && !pairing.new_toolkits.empty()) {
        throw UsageError(fmt::format("no toolkit of `{}` ({}) is like one of `{}` ({})",
                                     old_side.name, join(pairing.old_toolkits, ", "), new_side.name,
                                     join(pairing.new_toolkits, ", ")),
                         "name one of each, as in `miscue compare OLD:12.8 NEW:12.9`");
    }
    Words matched;
    for (const std::string& toolkit : pairing.new_toolkits) {
        std::vector<const Result*> olds;
        if (const auto match = matches.find(toolkit); match != matches.end()) {
            olds = sorted_cells(*old_side.run, match->second);
            matched.push_back(match->second);
        }
        join_cells(olds, sorted_cells(*new_side.run, toolkit), toolkit, pairing.cells);
    }
    for (const std::string& toolkit : pairing.old_toolkits) {
        if (std::ranges::count(matched, toolkit) > 0) continue;
        join_cells(sorted_cells(*old_side.run, toolkit), {}, toolkit, pairing.cells);
    }
    return pairing;
}

}  // namespace miscue::upgrade
