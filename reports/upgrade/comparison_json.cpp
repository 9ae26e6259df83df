#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include "base/support/text.hpp"
#include "reports/json_reports.hpp"
#include "reports/upgrade/comparison_text.hpp"

namespace miscue {
namespace {

using Json = nlohmann::ordered_json;

/// The members of an object that has some, without the braces.
std::string members_of(const Json& object) {
    const std::string text = object.dump(-1, ' ', false, Json::error_handler_t::replace);
    return text.substr(1, text.size() - 2);
}

Json text_or_null(const std::string& text) {
    return text.empty() ? Json() : Json(text);
}

std::string changes_json(const Comparison& comparison, Change::Kind kind) {
    Words objects;
    for (const Change& change : comparison.changes) {
        if (change.kind != kind) continue;
        const Json about{{"blocks", change.blocks},
                         {"accepted", text_or_null(change.accepted)},
                         {"before", text_or_null(change.before)},
                         {"known_fault", text_or_null(change.finding.example->known_fault)},
                         {"cells_without_control", change.cells_without_control}};
        objects.push_back(
            fmt::format("{{{},{}}}", members_of(about), finding_fields(change.finding)));
    }
    return fmt::format(R"("{}":[{}])", name_of(kind), join(objects, ","));
}

}  // namespace

std::string comparison_json(const Comparison& comparison) {
    constexpr int comparison_schema = 1;
    const Json head{
        {"schema", comparison_schema},     {"decision", name_of(comparison.decision)},
        {"why", comparison.why},           {"old_name", comparison.old_name},
        {"new_name", comparison.new_name}, {"cells_compared", comparison.cells_compared}};
    Json tail{{"no_longer_tested", Json::array()},
              {"growths", Json::array()},
              {"removable_entries", comparison.removable_entries},
              {"notes", comparison.notes}};
    for (const Gap& gap : comparison.gaps) {
        tail["no_longer_tested"].push_back({{"reason", gap.reason},
                                            {"cells", gap.cells},
                                            {"example", text_or_null(gap.example)},
                                            {"accepted", text_or_null(gap.accepted)}});
    }
    for (const Growth& growth : comparison.growths) {
        tail["growths"].push_back({{"file", growth.file},
                                   {"kernel", text_or_null(growth.kernel)},
                                   {"arch", growth.arch},
                                   {"measure", growth.measure},
                                   {"before", growth.before},
                                   {"after", growth.after},
                                   {"blocks", growth.blocks}});
    }
    std::string text = fmt::format("{{{},", members_of(head));
    for (const auto kind : {Change::Kind::appeared, Change::Kind::changed, Change::Kind::fixed,
                            Change::Kind::unchanged}) {
        text.append(changes_json(comparison, kind)).append(",");
    }
    text.append(members_of(tail)).append("}\n");
    return text;
}

}  // namespace miscue
