#include "runner/scan/scan_text.hpp"

#include <algorithm>
#include <map>

#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include "reports/failure_text.hpp"
#include "reports/json_reports.hpp"
#include "reports/table.hpp"
#include "reports/upgrade/comparison_text.hpp"

namespace miscue {
namespace {

constexpr std::size_t most_scan_entries = 20;

std::string toolkit_table(const RunRecord& run) {
    std::vector<Words> rows{{"nvcc", "built", "failed", "set-up", "kernels", "CPU s"}};
    for (const ToolkitRecord& toolkit : run.toolkits) {
        Tally tally;
        std::size_t kernels = 0;
        double seconds = 0;
        for (const Result& cell : run.results) {
            if (cell.toolkit != toolkit.name) continue;
            tally.add(cell.verdict);
            if (!cell.measures) continue;
            kernels += cell.measures->kernels.size();
            seconds += cell.measures->cpu_seconds;
        }
        rows.push_back({toolkit.name, std::to_string(tally.passed), std::to_string(tally.failed),
                        std::to_string(tally.untested), std::to_string(kernels),
                        fmt::format("{:.1f}", seconds)});
    }
    return format_table(rows) + "\n";
}

/// Only the toolkit named, since a comparison lists those of its new side.
std::string setup_text(const RunRecord& run, const std::string& toolkit) {
    std::map<std::string, Words> cases;
    for (const Result& cell : run.results) {
        if (cell.toolkit == toolkit && standing_of(cell.verdict) == Standing::untested) {
            cases[cell.reason].push_back(cell.case_name);
        }
    }
    if (cases.empty()) return "";
    std::string text = fmt::format("set-up problems with {}:\n", toolkit);
    std::size_t shown = 0;
    for (const auto& [reason, names] : cases) {
        if (++shown > most_scan_entries) return text + "  and more: see results.jsonl\n\n";
        text += fmt::format("  {}{}: {}\n", std::ranges::min(names),
                            names.size() > 1 ? fmt::format(" and {} more", names.size() - 1) : "",
                            reason);
    }
    return text + "\n";
}

std::string findings_text(const std::vector<Finding>& findings) {
    std::string text;
    for (std::size_t i = 0; i < findings.size(); ++i) {
        if (i == most_scan_entries) return text + "and more: see findings.jsonl\n\n";
        text += fmt::format("finding {} of {}: {} ({})\n{}\n", i + 1, findings.size(),
                            findings[i].signature, count_of(findings[i].cells.size(), "file"),
                            describe_failure(*findings[i].example, "  "));
    }
    return text;
}

}  // namespace

std::string scan_text(const RunRecord& run, const std::vector<Finding>& findings,
                      const ScanDecision& decided) {
    std::string text = toolkit_table(run) + setup_text(run, run.toolkits.front().name);
    if (decided.comparisons.empty())
        return printable(text + findings_text(findings) + decided.line + "\n");
    if (decided.comparisons.size() == 1)
        return printable(text + comparison_text(decided.comparisons[0]));
    for (const Comparison& comparison : decided.comparisons)
        text += comparison_text(comparison) + "\n";
    return printable(text + decided.line + "\n");
}

std::string scan_json(const RunRecord& run, const std::vector<Finding>& findings,
                      const ScanDecision& decided) {
    using Object = nlohmann::ordered_json;
    Object all{{"schema", results_schema},           {"decision", name_of(decided.decision)},
               {"summary", printable(decided.line)}, {"run", Object::parse(run_json(run))},
               {"findings", Object::array()},        {"setup_problems", Object::array()},
               {"comparisons", Object::array()}};
    const std::string lines = findings_lines(findings);
    for (const std::string_view line : split(lines, '\n'))
        all["findings"].push_back(Object::parse(line));
    for (const Result& cell : run.results) {
        if (standing_of(cell.verdict) != Standing::untested) continue;
        Result brief = cell;
        brief.measures = nullptr;
        all["setup_problems"].push_back(Object::parse(result_line(brief)));
    }
    for (const Comparison& comparison : decided.comparisons) {
        all["comparisons"].push_back(Object::parse(comparison_json(comparison)));
    }
    return all.dump() + "\n";
}

}  // namespace miscue
