#include <array>

#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include "reports/bisect/bisection.hpp"

namespace miscue::bisect {
namespace {

using Json = nlohmann::ordered_json;

constexpr int bisection_schema = 1;

Json or_null(const std::string& text) {
    return text.empty() ? Json() : Json(text);
}

template <typename Item>
Json list_json(const std::vector<Item>& items, Json (*item_json)(const Item&)) {
    Json list = Json::array();
    for (const Item& item : items) list.push_back(item_json(item));
    return list;
}

Json toolkit_json(const ToolkitRow& row) {
    return {{"version", row.version},     {"verdict", name_of(row.verdict)},
            {"signature", row.signature}, {"name", row.name},
            {"nvcc", row.nvcc},           {"engine", name_of(row.engine)},
            {"detail", row.detail},       {"tries", row.tries},
            {"failures", row.failures}};
}

Json gap_json(const Gap& gap) {
    return {{"version", gap.version}, {"reason", gap.reason}};
}

Json range_json(const AffectedRange& range) {
    return {{"first", range.first},
            {"last", range.last},
            {"clear_before", or_null(range.clear_before)},
            {"clear_after", or_null(range.clear_after)},
            {"unknown", range.unknown}};
}

Json pairing_json(const Pairing& pairing) {
    constexpr std::array results{"passes", "fails", "not-tried"};
    return {{"ptx", pairing.ptx},
            {"ptxas", pairing.ptxas},
            {"result", results.at(static_cast<std::size_t>(pairing.result))},
            {"detail", pairing.detail}};
}

Json stage_json(const StageCheck& stage) {
    constexpr std::array statuses{"confirmed", "not-confirmed", "not-tried"};
    return {{"status", statuses.at(static_cast<std::size_t>(stage.status))},
            {"summary", stage.summary},
            {"pairings", list_json(stage.pairings, pairing_json)}};
}

Json guard_json(const GuardAdvice& guard) {
    return {{"condition", guard.condition},
            {"also_true_on", guard.also_true_on},
            {"true_on_older", guard.true_on_older},
            {"true_on_newer", guard.true_on_newer}};
}

Json finding_json(const Finding& finding) {
    const Answer& answer = finding.answer;
    const auto& [file, line] = answer.location.place;
    return {{"signature", answer.signature},
            {"blame", name_of(answer.blame)},
            {"cause", answer.cause},
            {"summary", answer.summary},
            {"location", or_null(line > 0 ? fmt::format("{}:{}", file, line) : file)},
            {"arch", finding.arch},
            {"affected", finding.affected},
            {"flaky", finding.flaky},
            {"clear", finding.clear},
            {"unknown", list_json(finding.unknown, gap_json)},
            {"ranges", list_json(finding.ranges, range_json)},
            {"stage", finding.stage ? stage_json(*finding.stage) : Json()},
            {"guard", finding.guard ? guard_json(*finding.guard) : Json()}};
}

}  // namespace

std::string bisection_json(const Bisection& bisection) {
    const Json object{{"schema", bisection_schema},
                      {"archs", bisection.archs},
                      {"toolkits", list_json(bisection.toolkits, toolkit_json)},
                      {"not_tried", list_json(bisection.not_tried, gap_json)},
                      {"findings", list_json(bisection.findings, finding_json)},
                      {"not_covered", bisection.not_covered}};
    return object.dump(-1, ' ', false, Json::error_handler_t::replace) + "\n";
}

}  // namespace miscue::bisect
