#include "runner/upgrade/compare_runs.hpp"

#include <algorithm>
#include <map>
#include <set>
#include <tuple>

#include <fmt/core.h>

#include "runner/upgrade/baseline.hpp"
#include "runner/upgrade/cell_change.hpp"
#include "runner/upgrade/decision.hpp"
#include "runner/upgrade/growth.hpp"
#include "runner/upgrade/spent_entries.hpp"

namespace miscue {
namespace {

using upgrade::CellPair;
using upgrade::fails;

/// Afterwards a cell fails in one way, whether or not its fault was on record.
void restate_expected_failures(std::vector<CellPair>& pairs, Comparison& comparison) {
    for (CellPair& pair : pairs) {
        for (const Result** cell : {&pair.before, &pair.after}) {
            if (!fails(*cell) || (*cell)->failure) continue;
            comparison.restated.push_back(
                std::make_shared<const Result>(restated_as_failure(**cell)));
            *cell = comparison.restated.back().get();
        }
    }
}

/// Sorts the failing cells of both sides into changes.
class ChangeList {
public:
    ChangeList(const std::vector<CellPair>& pairs, const Baseline& baseline, bool is_fuzz)
        : baseline_(baseline), is_fuzz_(is_fuzz) {
        for (const CellPair& pair : pairs) {
            if (fails(pair.before)) old_faults_.insert(fault_of(pair, *pair.before));
        }
        for (const CellPair& pair : pairs) {
            if (fails(pair.after)) {
                add_failure(pair);
            } else if (upgrade::is_fixed(pair)) {
                groups_[{Change::Kind::fixed, true, pair.before->failure->signature, ""}]
                    .cells.push_back(pair.before);
            }
        }
    }

    /// By kind, those that block first, and then by signature.
    std::vector<Change> changes() && {
        std::vector<Change> all;
        for (auto& [key, group] : groups_) {
            const auto& [kind, is_harmless, signature, accepted] = key;
            all.push_back({.kind = kind,
                           .finding = finding_of(std::move(group.cells)),
                           .before = join({group.before.begin(), group.before.end()}, ", "),
                           .accepted = std::string(accepted),
                           .blocks = !is_harmless,
                           .cells_without_control = group.without_control});
        }
        return all;
    }

private:
    using Fault = std::tuple<std::string_view, std::string_view, std::string_view>;

    struct Group {
        std::vector<const Result*> cells;
        std::set<std::string> before;
        std::size_t without_control = 0;
    };

    /// Two campaigns show one fault in different programs.
    [[nodiscard]] Fault fault_of(const CellPair& pair, const Result& cell) const {
        return {pair.toolkit, is_fuzz_ ? std::string_view() : cell.case_name,
                cell.failure->signature};
    }

    void add_failure(const CellPair& pair) {
        const auto& [before, after, toolkit] = pair;
        const std::string& signature = after->failure->signature;
        const bool has_control = before != nullptr && depth_of(*before) >= depth_of(*after);
        Change::Kind kind = Change::Kind::appeared;
        bool is_worse = true;
        if (fails(before) &&
            !is_same_fault(before->failure->signature, signature, after->case_name)) {
            kind = Change::Kind::changed;
            // A launch that failed every time and now fails at times is no fix, and no worse.
            is_worse = after->verdict != Verdict::flaky || before->engine == EngineKind::none;
        } else if (fails(before) ||
                   (!has_control && old_faults_.contains(fault_of(pair, *after)))) {
            kind = Change::Kind::unchanged;
            is_worse = false;
        }
        const BaselineEntry* entry = baseline_.entry_for(*after);
        const std::string_view accepted = entry != nullptr ? entry->reason : std::string_view();
        Group& group = groups_[{kind, !is_worse || entry != nullptr, signature, accepted}];
        group.cells.push_back(after);
        if (kind == Change::Kind::changed) group.before.insert(before->failure->signature);
        if (kind == Change::Kind::appeared && !has_control) ++group.without_control;
    }

    const Baseline& baseline_;
    bool is_fuzz_;
    std::set<Fault> old_faults_;
    std::map<std::tuple<Change::Kind, bool, std::string_view, std::string_view>, Group> groups_;
};

/// No baseline accepts these, since nobody can tell which cells are missing.
void add_gaps_of_run(const RunRecord& run, std::string_view which, std::vector<Gap>& gaps) {
    if (run.shard.count > 1) {
        gaps.push_back({fmt::format("{} is only shard {}/{}: merge the shards first", which,
                                    run.shard.index, run.shard.count),
                        run.planned_cells * (run.shard.count - 1)});
    }
    if (run.results.size() < run.planned_cells) {
        gaps.push_back({fmt::format("{} is incomplete, with {} of {} cells", which,
                                    run.results.size(), run.planned_cells),
                        run.planned_cells - run.results.size()});
    }
}

void add_gaps_of_cells(const std::vector<CellPair>& pairs, const Baseline& baseline, bool is_scan,
                       std::vector<Gap>& gaps) {
    std::map<std::pair<std::string, std::string>, Gap> grouped;
    for (const CellPair& pair : pairs) {
        const std::string reason = upgrade::gap_in(pair, is_scan);
        if (reason.empty()) continue;
        const Result& cell = pair.after != nullptr ? *pair.after : *pair.before;
        const BaselineEntry* entry = baseline.entry_for_gap(cell, pair.toolkit);
        const std::string accepted = entry != nullptr ? entry->reason : "";
        Gap& gap = grouped[{accepted, reason}];
        if (gap.cells == 0) gap = {reason, 0, cell_name(cell), accepted};
        ++gap.cells;
    }
    const auto first = static_cast<std::ptrdiff_t>(gaps.size());
    for (auto& [key, gap] : grouped) gaps.push_back(std::move(gap));
    std::ranges::stable_sort(gaps.begin() + first, gaps.end(), std::greater(), [](const Gap& gap) {
        return std::pair(gap.accepted.empty(), gap.cells);
    });
}

void add_recorded_gaps(const RunRecord& run, std::vector<Gap>& gaps) {
    for (const std::string& warning : run.warnings) {
        if (!warning.starts_with(recorded_gap_mark)) continue;
        const std::string reason = warning.substr(recorded_gap_mark.size());
        if (std::ranges::count(gaps, reason, &Gap::reason) == 0) gaps.push_back({reason});
    }
}

/// A limit on growth that could not be applied was not met.
void mention_unmeasured(const std::vector<CellPair>& pairs, bool has_limit,
                        Comparison& comparison) {
    const auto count = std::ranges::count_if(pairs, upgrade::shares_no_arch);
    if (count == 0) return;
    std::string text = fmt::format(
        "the kernels of {} were not compared, since the toolkits built them for different archs: "
        "name an arch in the project",
        count_of(count, "file"));
    if (has_limit) {
        comparison.gaps.push_back({std::move(text), static_cast<std::size_t>(count)});
    } else {
        comparison.notes.push_back(std::move(text));
    }
}

/// A project of which no file builds cannot move, though none may have built before either.
bool builds_nothing(const std::vector<CellPair>& pairs, const Baseline& baseline) {
    return std::ranges::none_of(pairs, [&](const CellPair& pair) {
        const Result* cell = pair.after;
        return cell != nullptr && (cell->verdict == Verdict::pass || cell->measures ||
                                   baseline.entry_for(*cell) != nullptr);
    });
}

void count_cells(const std::vector<CellPair>& pairs, Comparison& comparison) {
    const auto is_tested = [](const Result* cell) { return cell != nullptr && was_tested(*cell); };
    std::size_t only_new = 0;
    std::size_t quiet_flakes = 0;
    for (const auto& [before, after, toolkit] : pairs) {
        if (!is_tested(after)) continue;
        ++(is_tested(before) ? comparison.cells_compared : only_new);
        if (before != nullptr && before->verdict == Verdict::flaky && !fails(after)) ++quiet_flakes;
    }
    if (only_new > 0) {
        comparison.notes.push_back(
            fmt::format("only the new side tested {}", count_of(only_new, "cell")));
    }
    if (quiet_flakes > 0) {
        comparison.notes.push_back(fmt::format("{} passed this time, which shows no fix",
                                               count_of(quiet_flakes, "flaky cell")));
    }
}

void name_sides(const Side& old_side, const Side& new_side, const upgrade::Pairing& pairing,
                Comparison& comparison) {
    const bool by_toolkit = pairing.old_toolkits.size() == 1 && pairing.new_toolkits.size() == 1 &&
                            pairing.old_toolkits != pairing.new_toolkits;
    comparison.old_name = by_toolkit ? pairing.old_toolkits[0] : old_side.name;
    comparison.new_name = by_toolkit ? pairing.new_toolkits[0] : new_side.name;
    const Words& old_gpus = old_side.run->gpus;
    const Words& new_gpus = new_side.run->gpus;
    if (!old_gpus.empty() && !new_gpus.empty() &&
        std::set(old_gpus.begin(), old_gpus.end()) != std::set(new_gpus.begin(), new_gpus.end())) {
        comparison.notes.push_back(fmt::format("the GPUs differ too: {}, then {}",
                                               join(old_gpus, ", "), join(new_gpus, ", ")));
    }
}

}  // namespace

Comparison compare_runs(const Side& old_side, const Side& new_side,
                        const std::filesystem::path& baseline,
                        std::optional<double> most_growth_percent) {
    const Baseline accepted = Baseline::read(baseline);
    const bool is_scan = new_side.run->kind == "scan";
    const bool is_fuzz = new_side.run->kind == "fuzz";
    upgrade::Pairing pairing = upgrade::pair_cells(old_side, new_side);
    std::vector<CellPair>& pairs = pairing.cells;

    Comparison comparison;
    name_sides(old_side, new_side, pairing, comparison);
    restate_expected_failures(pairs, comparison);
    count_cells(pairs, comparison);
    comparison.changes = ChangeList(pairs, accepted, is_fuzz).changes();
    comparison.growths = upgrade::find_growths(pairs, most_growth_percent);

    const bool is_one_run = old_side.run == new_side.run;
    add_gaps_of_run(*new_side.run, is_one_run ? "the run" : "the new run", comparison.gaps);
    if (is_fuzz) comparison.gaps.push_back({"a campaign does not record which programs passed"});
    if (comparison.gaps.empty()) {
        comparison.removable_entries = upgrade::spent_entries(accepted, pairs, is_scan);
    }
    if (!is_one_run) add_gaps_of_run(*old_side.run, "the old run", comparison.gaps);
    add_gaps_of_cells(pairs, accepted, is_scan, comparison.gaps);
    mention_unmeasured(pairs, most_growth_percent.has_value(), comparison);
    if (is_one_run) add_recorded_gaps(*new_side.run, comparison.gaps);
    const bool blocks = std::ranges::any_of(comparison.changes, &Change::blocks);
    if (is_scan && !blocks && comparison.gaps.empty() && builds_nothing(pairs, accepted)) {
        comparison.gaps.push_back({"no file builds on the new side", pairs.size()});
    }
    upgrade::decide(comparison);
    return comparison;
}

}  // namespace miscue
