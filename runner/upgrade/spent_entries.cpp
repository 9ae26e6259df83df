#include "runner/upgrade/spent_entries.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "runner/upgrade/cell_change.hpp"

namespace miscue::upgrade {
namespace {

bool is_clean(const Result* cell) {
    return cell != nullptr && !fails(cell) && depth_of(*cell) > Depth::nothing;
}

bool clears_witness(const Witness& seen, const Result* cell) {
    return cell != nullptr && cell->case_name == seen.case_name && cell->profile == seen.profile &&
           cell->arch == seen.arch && is_clean(cell) && cell->engine >= seen.engine &&
           (was_tested(*cell) || seen.engine == EngineKind::none);
}

bool names_an_untested_case(const BaselineEntry& entry, const std::vector<CellPair>& pairs) {
    return std::ranges::any_of(entry.cases, [&](const std::string& pattern) {
        return std::ranges::none_of(pairs, [&](const CellPair& pair) {
            return is_clean(pair.after) && fits_pattern(pattern, pair.after->case_name);
        });
    });
}

/// Names the versions of the entry that the evidence says nothing about.
std::string proviso(const BaselineEntry& entry, const Words& cleared) {
    Words others;
    for (const VersionRange& range : entry.toolkits) {
        const bool is_one_release =
            contains(range.text(), ".") && range.text().find_first_of("-+") == std::string::npos;
        const auto is_held = [&](const std::string& name) { return range.holds(version_in(name)); };
        if (!is_one_release || std::ranges::none_of(cleared, is_held))
            others.push_back(range.text());
    }
    if (others.empty()) return "";
    return fmt::format(", unless you still use another toolkit of {}", join(others, ", "));
}

std::string why_finding_is_spent(const BaselineEntry& entry, const std::vector<CellPair>& pairs) {
    if (entry.signature.starts_with(name_of(Verdict::flaky))) return "";
    Words cleared;
    Words still_failing;
    for (const CellPair& pair : pairs) {
        const auto& [before, after, toolkit] = pair;
        if (fails(after) && entry.describes_failure(*after)) return "";
        if (fails(before) && entry.describes_failure(*before)) {
            if (!is_fixed(pair)) return "";
            if (!entry.holds_toolkit(before->toolkit) && !entry.holds_toolkit(toolkit)) continue;
            add_once(cleared, after->toolkit);
            if (!entry.holds_toolkit(toolkit)) add_once(still_failing, before->toolkit);
        } else if (entry.seen && clears_witness(*entry.seen, after) &&
                   entry.holds_toolkit(toolkit)) {
            add_once(cleared, after->toolkit);
        }
    }
    if (cleared.empty() || names_an_untested_case(entry, pairs)) return "";
    return fmt::format(
        "`{}` no longer shows with {}, so the entry can go{}", entry.signature, join(cleared, ", "),
        still_failing.empty() ? proviso(entry, cleared)
                              : fmt::format(" once you have left {}", join(still_failing, ", ")));
}

std::string why_gap_is_spent(const BaselineEntry& entry, const std::vector<CellPair>& pairs,
                             bool is_scan) {
    Words cleared;
    for (const CellPair& pair : pairs) {
        const Result& cell = pair.after != nullptr ? *pair.after : *pair.before;
        if (!entry.holds_place(cell) || !entry.holds_toolkit(pair.toolkit)) continue;
        if (pair.after == nullptr || !was_tested(cell) || !gap_in(pair, is_scan).empty()) return "";
        add_once(cleared, cell.toolkit);
    }
    if (cleared.empty() || names_an_untested_case(entry, pairs)) return "";
    return fmt::format("{} tests the cells of this gap, so the entry can go{}", join(cleared, ", "),
                       proviso(entry, cleared));
}

}  // namespace

Words spent_entries(const Baseline& baseline, const std::vector<CellPair>& pairs, bool is_scan) {
    Words spent;
    const auto add = [&](const BaselineEntry& entry, const std::string& why) {
        if (!why.empty()) spent.push_back(fmt::format("{}: {}", entry.location, why));
    };
    for (const BaselineEntry& entry : baseline.findings)
        add(entry, why_finding_is_spent(entry, pairs));
    for (const BaselineEntry& entry : baseline.gaps)
        add(entry, why_gap_is_spent(entry, pairs, is_scan));
    return spent;
}

}  // namespace miscue::upgrade
