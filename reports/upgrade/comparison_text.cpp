#include "reports/upgrade/comparison_text.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "base/results/observation.hpp"
#include "base/support/text.hpp"
#include "reports/failure_text.hpp"
#include "reports/table.hpp"

namespace miscue {
namespace {

constexpr std::size_t most_listed = 20;

std::string on_one_line(std::string_view text) {
    return replaced(printable(text), "\n", " ");
}

std::string rest_line(std::size_t count, std::size_t shown) {
    return count > shown ? fmt::format("  and {} more: see `--json`\n", count - shown) : "";
}

std::string accepted_suffix(const std::string& reason) {
    return reason.empty() ? "" : fmt::format("; accepted: {}", on_one_line(reason));
}

std::string change_details(const Change& change) {
    constexpr std::size_t most_cells = 6;
    const Finding& finding = change.finding;
    std::string text;
    if (!change.before.empty()) text += fmt::format("    was: {}\n", on_one_line(change.before));
    if (!change.blocks) return text;
    if (change.cells_without_control > 0) {
        text += fmt::format(
            "    the old side did not test {} as deeply, so the fault may not be new there\n",
            count_of(change.cells_without_control, "cell"));
    }
    if (finding.cells.size() > 1) {
        for (std::size_t i = 0; i < std::min(finding.cells.size(), most_cells); ++i) {
            text += fmt::format("    {:6} {}\n", i == 0 ? "cells:" : "",
                                on_one_line(cell_name(*finding.cells[i])));
        }
        if (finding.cells.size() > most_cells) {
            text += fmt::format("           and {} more\n", finding.cells.size() - most_cells);
        }
    }
    // An expected failure was stored without a command.
    return text + without(describe_failure(*finding.example, "    "), "    reproduce: \n");
}

std::string changes_text(const Comparison& comparison, Change::Kind kind, std::string_view title) {
    std::string text;
    std::size_t count = 0;
    for (const Change& change : comparison.changes) {
        if (change.kind != kind || ++count > most_listed) continue;
        const Finding& finding = change.finding;
        const std::string& case_name = finding.example->case_name;
        const std::string& known_fault = finding.example->known_fault;
        const bool one_case = finding.cells.front()->case_name == finding.cells.back()->case_name;
        text += fmt::format("  {} ({}", on_one_line(finding.signature),
                            count_of(finding.cells.size(), "cell"));
        if (!names_case(finding.signature, case_name)) {
            text += fmt::format(" of {}{}", on_one_line(case_name), one_case ? "" : " and others");
        }
        if (!known_fault.empty() && known_fault != case_name) {
            text += fmt::format("; the known fault `{}`", on_one_line(known_fault));
        }
        text += fmt::format("{})\n{}", accepted_suffix(change.accepted), change_details(change));
    }
    return count == 0 ? "" : fmt::format("{}:\n{}{}\n", title, text, rest_line(count, most_listed));
}

std::string gaps_text(const std::vector<Gap>& gaps) {
    if (gaps.empty()) return "";
    std::string text = "no longer tested:\n";
    for (std::size_t i = 0; i < std::min(gaps.size(), most_listed); ++i) {
        const Gap& gap = gaps[i];
        text += gap.example.empty()
                    ? fmt::format("  {}\n", on_one_line(gap.reason))
                    : fmt::format("  {}: {}{}\n    such as {}\n", count_of(gap.cells, "cell"),
                                  on_one_line(gap.reason), accepted_suffix(gap.accepted),
                                  on_one_line(gap.example));
    }
    return text + rest_line(gaps.size(), most_listed) + "\n";
}

std::string growths_text(const std::vector<Growth>& growths) {
    if (growths.empty()) return "";
    std::vector<Words> rows;
    for (std::size_t i = 0; i < std::min(growths.size(), most_listed); ++i) {
        const Growth& growth = growths[i];
        const int decimals = growth.kernel.empty() ? 1 : 0;
        rows.push_back({fmt::format("  {}", growth.measure),
                        fmt::format("{:.{}f} -> {:.{}f}{}", growth.before, decimals, growth.after,
                                    decimals, growth.blocks ? " (past the limit)" : ""),
                        on_one_line(growth.arch), on_one_line(growth.file),
                        on_one_line(growth.kernel)});
    }
    return fmt::format("grew:\n{}{}\n", format_table(rows), rest_line(growths.size(), most_listed));
}

}  // namespace

std::string decision_line(const Comparison& comparison) {
    return on_one_line(fmt::format("{} for {} -> {}: {}", name_of(comparison.decision),
                                   comparison.old_name, comparison.new_name, comparison.why));
}

std::string comparison_text(const Comparison& comparison) {
    // What matters most comes last, next to the decision.
    std::string text = changes_text(comparison, Change::Kind::unchanged, "on both sides");
    text += changes_text(comparison, Change::Kind::fixed, "fixed");
    text += growths_text(comparison.growths);
    text += gaps_text(comparison.gaps);
    text += changes_text(comparison, Change::Kind::changed, "changed");
    text += changes_text(comparison, Change::Kind::appeared, "new");
    for (const std::string& entry : comparison.removable_entries) {
        text += fmt::format("baseline: {}\n", on_one_line(entry));
    }
    for (const std::string& note : comparison.notes) {
        text += fmt::format("note: {}\n", on_one_line(note));
    }
    return text + decision_line(comparison) + "\n";
}

}  // namespace miscue
