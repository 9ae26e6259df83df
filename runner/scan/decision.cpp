#include "runner/scan/decision.hpp"

#include <algorithm>
#include <set>

#include <fmt/core.h>

#include "reports/upgrade/comparison_text.hpp"
#include "runner/upgrade/baseline.hpp"
#include "runner/upgrade/compare_runs.hpp"

namespace miscue {
namespace {

std::size_t files_built(const RunRecord& run, const std::string& toolkit) {
    return std::ranges::count_if(
        run.results, [&](const Result& cell) { return cell.toolkit == toolkit && cell.measures; });
}

std::string clean_shard_text(const RunRecord& run) {
    return fmt::format("nothing is wrong in shard {}/{}, and `miscue merge` decides for the whole",
                       run.shard.index, run.shard.count);
}

/// Its one open gap is then that it is a shard.
bool is_of_clean_shard(const Comparison& comparison, const RunRecord& run) {
    return run.shard.count > 1 && comparison.decision == Decision::undecided &&
           std::ranges::count_if(comparison.gaps, &std::string::empty, &Gap::accepted) == 1;
}

ScanDecision decide_alone(const RunRecord& run, const Baseline& baseline) {
    const std::string& toolkit = run.toolkits.front().name;
    std::set<std::string> blocking;
    std::set<std::string> accepted;
    std::size_t untested = run.planned_cells - run.results.size();
    for (const Result& cell : run.results) {
        if (cell.failure) {
            (baseline.entry_for(cell) != nullptr ? accepted : blocking)
                .insert(cell.failure->signature);
        } else if (cell.verdict != Verdict::pass &&
                   baseline.entry_for_gap(cell, toolkit) == nullptr) {
            ++untested;
        }
    }
    const auto decided = [&](Decision decision, const std::string& why) {
        return ScanDecision{.alone = {.new_name = toolkit, .decision = decision, .why = why},
                            .decision = decision,
                            .line = fmt::format("{} for {}: {}", name_of(decision), toolkit, why)};
    };
    if (!blocking.empty()) {
        return decided(Decision::no_go,
                       fmt::format("{} ({}{})", count_of(blocking.size(), "finding"),
                                   blocking.size() > 1 ? "such as " : "", *blocking.begin()));
    }
    if (run.shard.count > 1 && untested == 0) {
        ScanDecision of_shard = decided(Decision::undecided, clean_shard_text(run));
        of_shard.is_clean_shard = true;
        return of_shard;
    }
    const std::size_t built = files_built(run, toolkit);
    if (built == 0) return decided(Decision::undecided, "no file was built");
    if (untested > 0) {
        return decided(Decision::undecided,
                       fmt::format("{} could not be built in full", count_of(untested, "file")));
    }
    std::string why = fmt::format("{} built", count_of(built, "file"));
    if (!accepted.empty())
        why += fmt::format(", {}", count_of(accepted.size(), "accepted finding"));
    return decided(Decision::go, why);
}

}  // namespace

const Comparison* ScanDecision::deciding() const {
    for (auto each = comparisons.rbegin(); each != comparisons.rend(); ++each) {
        if (each->decision == decision) return &*each;
    }
    return &alone;
}

ScanDecision decide_scan(const RunRecord& run, const std::filesystem::path& baseline,
                         std::optional<double> most_growth_percent) {
    if (run.toolkits.size() == 1) return decide_alone(run, Baseline::read(baseline));
    ScanDecision decided{.decision = Decision::go, .is_clean_shard = true};
    const Side old_side{&run, run.toolkits.front().name, run.toolkits.front().name};
    for (std::size_t i = 1; i < run.toolkits.size(); ++i) {
        const std::string& name = run.toolkits[i].name;
        Comparison& comparison = decided.comparisons.emplace_back(
            compare_runs(old_side, {&run, name, name}, baseline, most_growth_percent));
        const bool cut_short = run.results.size() < run.planned_cells;
        if (comparison.decision == Decision::go && (cut_short || files_built(run, name) == 0)) {
            comparison.decision = Decision::undecided;
            comparison.why = cut_short ? "the scan was cut short" : "no file was built";
        }
        if (is_of_clean_shard(comparison, run)) {
            comparison.why = clean_shard_text(run);
        } else {
            decided.is_clean_shard = false;
        }
        if (decided.decision != Decision::no_go && comparison.decision != Decision::go) {
            decided.decision = comparison.decision;
        }
    }
    decided.line = decision_line(*decided.deciding());
    return decided;
}

}  // namespace miscue
