#include "reports/page/html.hpp"

#include <array>
#include <cmath>
#include <map>

#include <fmt/core.h>

#include "reports/page/assets.hpp"
#include "reports/page/page_data.hpp"
#include "reports/page/script_json.hpp"

namespace miscue::page {
namespace {

std::string html_text(std::string_view text) {
    constexpr std::size_t most_bytes = 2000;
    return replaced(replaced(clipped(text, most_bytes), "&", "&amp;"), "<", "&lt;");
}

std::string toolkit_json(const ToolkitRecord& toolkit) {
    return JsonObject().text("name", toolkit.name).text("nvcc", toolkit.nvcc).finish();
}

std::string gap_json(const Gap& gap) {
    return JsonObject()
        .text("reason", gap.reason)
        .number("cells", gap.cells)
        .text("example", gap.example)
        .text("accepted", gap.accepted)
        .finish();
}

std::string growth_json(const Growth& growth) {
    const auto amount = [](double value) {
        return std::isfinite(value) ? fmt::format("{}", value) : "null";
    };
    return JsonObject()
        .text("file", growth.file)
        .text("kernel", growth.kernel)
        .text("arch", growth.arch)
        .text("measure", growth.measure)
        .json("before", amount(growth.before))
        .json("after", amount(growth.after))
        .json("blocks", growth.blocks ? "true" : "false")
        .finish();
}

std::string comparison_json(const Comparison& comparison) {
    return JsonObject()
        .number("cells", comparison.cells_compared)
        .json("gaps", json_array(comparison.gaps, gap_json))
        .json("growths", json_array(comparison.growths, growth_json))
        .json("removable", json_strings(comparison.removable_entries))
        .finish();
}

std::string trend_point_json(const TrendPoint& point) {
    return JsonObject()
        .text("started", point.started)
        .json("toolkits", json_strings(point.toolkits))
        .number("passed", point.tally.passed)
        .number("known", point.tally.known)
        .number("failed", point.tally.failed)
        .number("untested", point.tally.untested)
        .number("findings", point.findings)
        .finish();
}

std::string report_json(const Report& report) {
    const RunRecord& run = report.run;
    std::map<std::string_view, std::size_t> counts;
    for (const Entry& entry : report.entries) ++counts[entry.status];
    JsonObject statuses;
    for (const auto& [status, count] : counts) statuses.number(status, count);

    JsonObject object;
    object.text("suite", run.suite)
        .json("toolkits", json_array(run.toolkits, toolkit_json))
        .json("profiles", json_strings(run.profiles))
        .json("gpus", json_strings(run.gpus))
        .json("warnings", json_strings(run.warnings))
        .json("statuses", statuses.finish())
        .json("entries", entries_json(report));
    if (report.comparison != nullptr)
        object.json("comparison", comparison_json(*report.comparison));
    if (report.trend != nullptr)
        object.json("trend", json_array(report.trend->runs, trend_point_json));
    return object.finish();
}

/// What a report puts for each `{{name}}` of the template.
std::map<std::string_view, std::string> fillings_of(const Report& report) {
    constexpr std::size_t detail_budget = 24 << 20;
    constexpr std::array tones{"good", "bad", "unsure"};
    const Headline& headline = report.headline;
    std::map<std::string_view, std::string> fillings{
        {"tone", tones[static_cast<std::size_t>(headline.tone)]},
        {"word", html_text(headline.word)},
        {"subject", html_text(headline.subject)},
        {"why", html_text(headline.why)},
        {"kind", html_text(report.run.kind)},
        {"started", html_text(report.run.started)}};
    std::string& caveats = fillings["caveats"];
    for (const std::string& caveat : headline.caveats) {
        caveats += fmt::format("<li>{}</li>", html_text(caveat));
    }
    fillings["report"] = report_json(report);
    fillings["cells"] = cells_json(report);
    fillings["details"] = detail_lines(report, detail_budget);
    return fillings;
}

}  // namespace

std::string html(const Report& report) {
    const auto fillings = fillings_of(report);
    std::size_t size = 2 * page_template.size();
    for (const auto& [name, text] : fillings) size += text.size();
    std::string page;
    page.reserve(size);

    // In one pass, so that nothing that was filled in is taken for a mark.
    std::string_view rest = page_template;
    for (std::size_t open = rest.find("{{"); open != std::string_view::npos;
         open = rest.find("{{")) {
        const std::size_t close = rest.find("}}", open);
        page += rest.substr(0, open);
        page += fillings.at(rest.substr(open + 2, close - open - 2));
        rest.remove_prefix(close + 2);
    }
    page += rest;
    return page;
}

}  // namespace miscue::page
