#include "runner/cli/night.hpp"

#include <algorithm>
#include <functional>

#include <fmt/core.h>

#include "base/support/text.hpp"
#include "runner/upgrade/compare_runs.hpp"
#include "runner/upgrade/decision.hpp"

namespace miscue {
namespace {

template <typename Item>
void night_append(std::vector<Item>& all, const std::vector<Item>& more) {
    all.insert(all.end(), more.begin(), more.end());
}

void night_unite(Words& all, const Words& more) {
    for (const std::string& word : more) add_once(all, word);
}

void night_add_costs(Costs& all, const Costs& more) {
    all.wall_seconds += more.wall_seconds;
    for (const auto& [step, seconds] : more.compiler_cpu_seconds)
        all.compiler_cpu_seconds[step] += seconds;
    // The parts share one runner, whose figures only grow.
    all.runner_cpu_seconds = std::max(all.runner_cpu_seconds, more.runner_cpu_seconds);
    all.runner_peak_kib = std::max(all.runner_peak_kib, more.runner_peak_kib);
    all.worker_cpu_seconds += more.worker_cpu_seconds;
    all.worker_peak_kib = std::max(all.worker_peak_kib, more.worker_peak_kib);
    all.compiles += more.compiles;
    all.cache_hits += more.cache_hits;
    all.launches += more.launches;
}

}  // namespace

Night::Night(std::string old_name, std::string new_name)
    : record_{.kind = "nightly", .started = utc_now()},
      comparison_{.old_name = std::move(old_name), .new_name = std::move(new_name)} {}

void Night::name_toolkits(const std::string& old_name, const std::string& new_name) {
    comparison_.old_name = old_name;
    comparison_.new_name = new_name;
}

const RunRecord& Night::add_run(RunRecord part) {
    record_.toolkits = part.toolkits;
    if (!part.gpus.empty()) record_.gpus = part.gpus;
    if (!part.suite.empty()) record_.suite = part.suite;
    record_.planned_cells += part.planned_cells;
    night_unite(record_.profiles, part.profiles);
    night_unite(record_.archs, part.archs);
    night_unite(record_.warnings, part.warnings);
    night_append(record_.results, part.results);
    night_add_costs(record_.costs, part.costs);
    return parts_.emplace_back(std::move(part));
}

void Night::add_comparison(const std::string& part, const Comparison& comparison) {
    comparison_.cells_compared += comparison.cells_compared;
    night_append(comparison_.changes, comparison.changes);
    night_append(comparison_.gaps, comparison.gaps);
    night_append(comparison_.growths, comparison.growths);
    night_append(comparison_.restated, comparison.restated);
    night_unite(comparison_.removable_entries, comparison.removable_entries);
    night_unite(comparison_.notes, comparison.notes);
    const bool has_open_gap =
        std::ranges::any_of(comparison.gaps, &std::string::empty, &Gap::accepted);
    if (comparison.decision == Decision::undecided && !has_open_gap) {
        add_problem(fmt::format("{}: {}", part, comparison.why));
    }
}

void Night::add_problem(const std::string& reason) {
    comparison_.gaps.push_back({reason});
}

const Result* Night::joined(const Result* cell) const {
    const Result* start = record_.results.data();
    for (const RunRecord& part : parts_) {
        const Result* first = part.results.data();
        if (!std::less()(cell, first) && std::less()(cell, first + part.results.size())) {
            return start + (cell - first);
        }
        start += part.results.size();
    }
    return cell;  // One of the comparison's own.
}

void Night::decide() {
    for (Change& change : comparison_.changes) {
        for (const Result*& cell : change.finding.cells) cell = joined(cell);
        change.finding.example = joined(change.finding.example);
    }
    std::ranges::stable_sort(comparison_.changes, {}, [](const Change& change) {
        return std::pair(change.kind, !change.blocks);
    });
    // One part may clear an entry whose finding another part still shows.
    std::erase_if(comparison_.removable_entries, [&](const std::string& entry) {
        return std::ranges::any_of(comparison_.changes, [&](const Change& change) {
            return change.kind != Change::Kind::fixed &&
                   contains(entry, fmt::format("`{}`", change.finding.signature));
        });
    });
    for (const Gap& gap : comparison_.gaps) {
        if (!gap.accepted.empty()) continue;
        add_once(record_.warnings, fmt::format("{}{}", recorded_gap_mark, gap.reason));
    }
    upgrade::decide(comparison_);
    EngineKind deepest = EngineKind::none;
    for (const Result& cell : record_.results) deepest = std::max(deepest, cell.engine);
    if (comparison_.decision != Decision::go || deepest == EngineKind::gpu) return;
    comparison_.why += deepest == EngineKind::sass ? "; machine code was only simulated"
                                                   : "; no machine code was run";
}

void Night::decide_for_one_toolkit() {
    comparison_.decision = Decision::go;
    comparison_.why = "they are one toolkit, so there is nothing to move to and nothing was run";
}

}  // namespace miscue
