#include "runner/upgrade/cell_change.hpp"

#include <fmt/core.h>

namespace miscue::upgrade {
namespace {

/// Unless a hang is on record, the limit may just be too low for the machine.
bool ran_out_of_build_time(const Result* cell) {
    return cell != nullptr && cell->verdict == Verdict::timeout &&
           cell->engine == EngineKind::none && cell->known_fault.empty();
}

}  // namespace

bool is_fixed(const CellPair& pair) {
    const auto& [before, after, toolkit] = pair;
    return fails(before) && before->verdict != Verdict::flaky && after != nullptr &&
           !fails(after) && depth_of(*after) >= depth_of(*before);
}

std::string gap_in(const CellPair& pair, bool is_scan) {
    const auto& [before, after, toolkit] = pair;
    const Depth old_depth = before != nullptr ? depth_of(*before) : Depth::nothing;
    if (after == nullptr) return old_depth > Depth::nothing ? "not in the new run" : "";
    if (ran_out_of_build_time(before) && ran_out_of_build_time(after)) {
        return "the build timed out on both sides";
    }
    if (was_tested(*after)) {
        // A failed build leaves nothing to run, and is reported as the failure that it is.
        const bool stopped_early = fails(after) && after->engine == EngineKind::none;
        if (stopped_early || depth_of(*after) >= old_depth) return "";
        return fmt::format("on engine {}, not {} as before", name_of(after->engine),
                           name_of(before->engine));
    }
    const bool passed_before = before != nullptr && was_tested(*before) && !fails(before);
    // Whatever the old side did, every file of a project has to build, and a broken machine has
    // tested nothing.
    const bool is_gap =
        passed_before || depth_of(*after) < old_depth || after->setup_error || is_scan;
    if (!is_gap) return "";
    return fmt::format("{}{}{}", name_of(after->verdict), after->reason.empty() ? "" : ": ",
                       after->reason.substr(0, after->reason.find('\n')));
}

}  // namespace miscue::upgrade
