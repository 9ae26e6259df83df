#include "reports/summary.hpp"

#include <algorithm>
#include <map>
#include <set>

#include <fmt/core.h>

#include "base/results/caveat.hpp"
#include "reports/failure_text.hpp"
#include "reports/table.hpp"

namespace miscue {
namespace {

std::string table_entry(const Tally& tally) {
    if (tally.total() == tally.untested) return "-";
    return fmt::format("{}/{}", tally.passed, tally.total() - tally.untested) +
           (tally.failed > 0  ? " FAIL"
            : tally.known > 0 ? " known"
                              : "");
}

std::string family_table(const RunRecord& run) {
    std::map<std::string, std::map<std::string, Tally>> families;
    for (const Result& cell : run.results) families[cell.family][cell.profile].add(cell.verdict);
    std::vector<Words> rows{{"passed/tested"}};
    for (const std::string& profile : run.profiles) rows.push_back({profile});
    for (auto& [family, tallies] : families) {
        rows[0].push_back(family);
        for (std::size_t i = 1; i < rows.size(); ++i) {
            rows[i].push_back(table_entry(tallies[rows[i][0]]));
        }
    }
    return format_table(rows);
}

/// A line for each case, toolkit and arch, with its failing profiles.
std::string cell_lines(const Finding& finding) {
    constexpr std::size_t most_lines = 12;
    std::map<std::string, Words> profiles;
    for (const Result* cell : finding.cells) {
        const bool batch_only = cell->failure->confirmation == Confirmation::batch_only;
        const bool own_case = cell->case_name == finding.example->case_name;
        profiles[fmt::format("{}{} {}", own_case ? "" : cell->case_name + " ", cell->toolkit,
                             cell->arch)]
            .push_back(cell->profile + (batch_only ? " (only in the batch)" : ""));
    }
    std::string text;
    std::size_t shown = 0;
    for (const auto& [place, names] : profiles) {
        if (++shown > most_lines) return text + "         and more: see findings.jsonl\n";
        text +=
            fmt::format("  {:6} {}: {}\n", shown == 1 ? "cells:" : "", place, join(names, ", "));
    }
    return text;
}

std::string finding_text(const Finding& finding, std::size_t number, std::size_t count) {
    return fmt::format("\nfinding {} of {}: {} ({})\n", number, count, finding.signature,
                       count_of(finding.cells.size(), "cell")) +
           cell_lines(finding) + describe_failure(*finding.example, "  ");
}

/// Why cells neither passed nor failed.
std::string remark_lines(const RunRecord& run) {
    constexpr std::size_t most_lines = 20;
    struct Group {
        std::size_t cells = 0;
        std::set<std::string> profiles;
    };
    std::map<std::tuple<bool, Verdict, std::string>, Group> groups;  // Set-up errors come first.
    for (const Result& cell : run.results) {
        if (cell.verdict == Verdict::pass || cell.failure) continue;
        Group& group = groups[{!cell.setup_error, cell.verdict, cell.reason}];
        ++group.cells;
        group.profiles.insert(cell.profile);
    }
    std::string text;
    std::size_t shown = 0;
    for (const auto& [key, group] : groups) {
        if (++shown > most_lines) return text + "and other reasons: see results.jsonl\n";
        const Words names(group.profiles.begin(), group.profiles.end());
        const bool everywhere = names.size() == run.profiles.size();
        text += fmt::format("{} {}{}: {}\n", group.cells, name_of(std::get<Verdict>(key)),
                            everywhere ? "" : " (" + join(names, ", ") + ")",
                            printable(std::get<std::string>(key)));
    }
    return text;
}

std::string engine_lines(const RunRecord& run) {
    std::map<EngineKind, std::size_t> cells;
    std::map<EngineKind, std::set<std::string>> archs;
    std::set<std::string> unchecked;
    for (const Result& cell : run.results) {
        if (standing_of(cell.verdict) == Standing::untested) continue;
        ++cells[cell.engine];
        archs[cell.engine].insert(cell.arch);
        if (has_unchecked_caveat(cell)) unchecked.insert(cell.arch);
    }
    const auto ran = [&](EngineKind engine) {
        return fmt::format("engine {}: {} ({})", name_of(engine), count_of(cells[engine], "cell"),
                           join({archs[engine].begin(), archs[engine].end()}, ", "));
    };
    std::string text;
    if (cells.contains(EngineKind::gpu)) {
        const std::size_t codes = count_machine_codes(run.results);
        text += fmt::format("{} on {}{}\n", ran(EngineKind::gpu), join(run.gpus, ", "),
                            codes > 0 ? ", with " + count_of(codes, "distinct machine code") : "");
    }
    if (cells.contains(EngineKind::sass)) {
        text += ran(EngineKind::sass) + " simulated from machine code, without its timing";
        if (!unchecked.empty()) {
            text += fmt::format("; {} {}", join({unchecked.begin(), unchecked.end()}, ", "),
                                unchecked_caveat);
        }
        text += "\n";
    }
    if (cells.contains(EngineKind::ptx)) {
        text +=
            ran(EngineKind::ptx) +
            " simulated from PTX; ptxas was not tested there, as its machine code did not run\n";
    }
    return text;
}

std::string count_line(const RunRecord& run) {
    Words counts;
    for (const VerdictRow& row : verdict_rows) {
        const auto count = std::ranges::count(run.results, row.verdict, &Result::verdict);
        if (count > 0) counts.push_back(fmt::format("{} {}", count, row.name));
    }
    const bool whole = run.results.size() == run.planned_cells;
    return fmt::format("{}{} in {:.1f} s ({}, {} from the cache){}{}\n",
                       whole ? "" : fmt::format("{} of ", run.results.size()),
                       count_of(run.planned_cells, "cell"), run.costs.wall_seconds,
                       count_of(run.costs.compiles, "compile"), run.costs.cache_hits,
                       counts.empty() ? "" : ": ", join(counts, ", "));
}

}  // namespace

std::string format_summary(const RunRecord& run, const std::vector<Finding>& findings) {
    std::string text = run.results.empty() ? "" : family_table(run);
    for (std::size_t i = 0; i < findings.size(); ++i) {
        text += finding_text(findings[i], i + 1, findings.size());
    }
    return text + "\n" + remark_lines(run) + engine_lines(run) + count_line(run);
}

}  // namespace miscue
