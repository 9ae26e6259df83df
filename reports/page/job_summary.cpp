#include "reports/page/job_summary.hpp"

#include <algorithm>
#include <array>
#include <map>
#include <set>

#include <fmt/core.h>

#include "reports/failure_text.hpp"
#include "reports/markdown.hpp"

namespace miscue::page {
namespace {

constexpr std::size_t most_items = 25;

std::string name_span(std::string_view name) {
    return code_span(clipped(name, 200));
}

std::string sentence(std::string_view text) {
    return inert_markdown(clipped(text, 500));
}

/// A heading and the first items, each as `write` gives it. Nothing if there are none.
template <typename Range, typename Write>
std::string section(std::string_view title, const Range& items, Write write) {
    if (items.empty()) return {};
    std::string text = fmt::format("\n### {}\n\n", title);
    std::size_t shown = 0;
    for (const auto& item : items) {
        if (shown == most_items) {
            return text + fmt::format("- and {} more: see `report.html`\n", items.size() - shown);
        }
        text += fmt::format("- {}\n", write(item));
        ++shown;
    }
    return text;
}

std::string opening(const Report& report) {
    constexpr std::array marks{"✅", "❌", "⚠️"};
    const Headline& headline = report.headline;
    const Tally& tally = report.tally;
    std::string text = fmt::format("## {} {}{}{}\n\n**Why:** {}\n\n",
                                   marks[static_cast<std::size_t>(headline.tone)], headline.word,
                                   headline.subject.empty() ? "" : ": ", sentence(headline.subject),
                                   sentence(headline.why));
    text += fmt::format("{}: {} passed, {} failed, {} known, {} not tested.\n",
                        count_of(tally.total(), "cell"), tally.passed, tally.failed, tally.known,
                        tally.untested);
    if (!headline.caveats.empty())
        text += fmt::format("\nNote: {}.\n",
                            inert_markdown(clipped(join(headline.caveats, "; "), 4000)));
    return text;
}

std::string entry_line(const Entry* entry) {
    const Finding& finding = *entry->finding;
    std::string line = fmt::format("{}: {}, such as {}; blame {}", name_span(finding.signature),
                                   count_of(finding.cells.size(), "cell"),
                                   name_span(entry->example->case_name), name_of(finding.blame));
    if (const Change* change = entry->change) {
        if (!change->before.empty()) line += fmt::format("; was {}", name_span(change->before));
        if (!change->accepted.empty())
            line += fmt::format("; accepted: {}", sentence(change->accepted));
    }
    if (!entry->failing_since.empty()) {
        line += fmt::format("; failing since {}", name_span(entry->failing_since));
    }
    return line;
}

std::string entry_section(const Report& report, std::string_view status, std::string_view title) {
    std::vector<const Entry*> entries;
    for (const Entry& entry : report.entries) {
        if (entry.status == status) entries.push_back(&entry);
    }
    return section(fmt::format("{} ({})", title, entries.size()), entries, entry_line);
}

std::string gap_line(const Gap& gap) {
    std::string line = fmt::format("{}: {}", count_of(gap.cells, "cell"), sentence(gap.reason));
    if (!gap.example.empty()) line += fmt::format("; such as {}", name_span(gap.example));
    if (!gap.accepted.empty()) line += fmt::format("; accepted: {}", sentence(gap.accepted));
    return line;
}

std::string growth_line(const Growth& growth) {
    return fmt::format("{}{} {}: {} {:.7g} → {:.7g}{}", name_span(growth.file),
                       growth.kernel.empty() ? "" : fmt::format(" {}", name_span(growth.kernel)),
                       name_span(growth.arch), name_span(growth.measure), growth.before,
                       growth.after, growth.blocks ? ", **past the limit**" : "");
}

std::string change_sections(const Report& report) {
    const Comparison& comparison = *report.comparison;
    return entry_section(report, "new", "New") + entry_section(report, "changed", "Changed") +
           section("No longer tested", comparison.gaps, gap_line) +
           section("Grew", comparison.growths, growth_line) +
           entry_section(report, "fixed", "Fixed") +
           entry_section(report, "accepted", "Accepted by the baseline") +
           section("Baseline entries that can go", comparison.removable_entries,
                   [](const std::string& entry) {
                       return fmt::format("baseline: {}", sentence(entry));
                   }) +
           entry_section(report, "unchanged", "Failing on both sides");
}

std::string square_text(const Tally& tally) {
    Words parts;
    if (tally.failed > 0) parts.push_back(fmt::format("**{} failed**", tally.failed));
    if (tally.known > 0) parts.push_back(fmt::format("{} known", tally.known));
    if (tally.passed > 0) parts.push_back(fmt::format("{} passed", tally.passed));
    if (tally.untested > 0) parts.push_back(fmt::format("{} not tested", tally.untested));
    return join(parts, ", ");
}

std::string matrix_section(const RunRecord& run) {
    constexpr std::size_t most_archs = 12;
    using Names = std::set<std::string_view, decltype(&naturally_before)>;
    std::map<std::pair<std::string_view, std::string_view>, Tally> squares;
    for (const Result& cell : run.results) squares[{cell.toolkit, cell.arch}].add(cell.verdict);
    Names toolkits(naturally_before);
    Names archs(naturally_before);
    for (const auto& [place, tally] : squares) {
        toolkits.insert(place.first);
        archs.insert(place.second);
    }
    if (squares.empty() || toolkits.size() > most_items || archs.size() > most_archs) return {};

    const auto heading = [](std::string_view name) { return table_cell(name_span(name)); };
    std::string text = "\n### Cells\n\n| Toolkit |";
    for (const std::string_view arch : archs) text += fmt::format(" {} |", heading(arch));
    text += "\n|---|";
    for (std::size_t i = 0; i < archs.size(); ++i) text += "---|";
    for (const std::string_view toolkit : toolkits) {
        text += fmt::format("\n| {} |", heading(toolkit));
        for (const std::string_view arch : archs) {
            text += fmt::format(" {} |", square_text(squares[{toolkit, arch}]));
        }
    }
    return text + "\n";
}

/// The cells of this standing, counted by `field`.
std::string remark_section(const RunRecord& run, Standing standing, std::string Result::* field,
                           std::string_view title) {
    std::map<std::string_view, std::size_t> counts;
    for (const Result& cell : run.results) {
        if (standing_of(cell.verdict) == standing) ++counts[cell.*field];
    }
    std::vector<std::pair<std::string_view, std::size_t>> remarks(counts.begin(), counts.end());
    std::ranges::stable_sort(remarks, std::greater(),
                             [](const auto& remark) { return remark.second; });
    return section(title, remarks, [](const auto& remark) {
        return fmt::format("{}: {}", count_of(remark.second, "cell"), sentence(remark.first));
    });
}

/// The first findings that call for action, as the terminal shows them.
std::string detail_section(const Report& report) {
    constexpr std::size_t most_details = 10;
    std::string text;
    std::size_t shown = 0;
    for (const Entry& entry : report.entries) {
        if (entry.status != "new" && entry.status != "changed" && entry.status != "found") continue;
        if (++shown > most_details) break;
        // A known fault is stored without a command.
        const std::string described =
            without(describe_failure(*entry.example, ""), "reproduce: \n");
        text += fmt::format("\n{}\n\n{}", name_span(entry.finding->signature),
                            fenced(clipped(described, 8000)));
    }
    if (text.empty()) return {};
    return fmt::format(
        "\n<details><summary>The first findings in detail</summary>\n{}\n</details>\n", text);
}

}  // namespace

std::string job_summary(const Report& report) {
    const RunRecord& run = report.run;
    const bool compared = report.comparison != nullptr;
    return opening(report) + (compared ? change_sections(report) : "") +
           entry_section(report, "found",
                         compared ? "Findings outside the comparison" : "Findings") +
           detail_section(report) + matrix_section(run) +
           remark_section(run, Standing::known, &Result::known_fault, "Known faults") +
           remark_section(run, Standing::untested, &Result::reason, "Not tested") +
           section("Warnings", run.warnings, [](const std::string& warning) {
               return fmt::format("warning: {}", sentence(warning));
           });
}

}  // namespace miscue::page
