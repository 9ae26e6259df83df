#include "runner/check/source_fault.hpp"

#include "runner/check/run_answer.hpp"
#include "runner/suspects/suspects.hpp"
#include "simulator/core/stop.hpp"

namespace miscue {
namespace {

bool stops_itself(const Outcome& outcome) {
    return outcome.cause == simulator::cause::assertion || outcome.cause == simulator::cause::trap;
}

/// Whether the checkers' report is the cause of the source engine's, and not its consequence.
bool lies_deeper(const Outcome& checked, const Outcome& source) {
    const bool leaves_garbage = source.cause == "missing-return" ||
                                source.cause == "dangling-pointer" ||
                                source.cause == simulator::cause::out_of_bounds;
    return checked.cause == simulator::cause::race ||
           (checked.cause == simulator::cause::uninitialised && !leaves_garbage);
}

}  // namespace

bool is_illegal(const Outcome& outcome) {
    return outcome.ending == Ending::fault && !stops_itself(outcome);
}

bool has_result(const Outcome& outcome) {
    return outcome.ending == Ending::finished || stops_itself(outcome);
}

std::optional<Answer> shown_fault_of_source(const LaunchTrial& trial, const Outcome& checked,
                                            const Outcome& source) {
    // The compiler chose a parameter's offset.
    const bool ptx_shows =
        is_illegal(checked) && checked.cause != simulator::cause::misaligned_parameter;
    if (!ptx_shows && !is_illegal(source)) return std::nullopt;
    const bool cites_ptx = ptx_shows && (!is_illegal(source) || lies_deeper(checked, source));
    const Outcome& shown = cites_ptx ? checked : source;
    Answer answer = fault_of_source(shown.cause, shown.message);
    answer.location = trial.locate(shown.places, shown.thread);
    if (cites_ptx && shown.cause == simulator::cause::misaligned &&
        may_use_packed_member(trial.engines.builder(), answer.location.place)) {
        Answer doubt = undecided("packed-member", answer.summary,
                                 "copy the member into a variable first; if no pointer or "
                                 "reference to it is formed, report the fault to NVIDIA");
        doubt.location = answer.location;
        doubt.evidence.emplace_back(
            "only the PTX of `-G` shows it, and nvcc itself can lose a packed member's alignment "
            "there");
        return doubt;
    }
    answer.evidence.emplace_back(
        cites_ptx ? "shown in the PTX of `-G`, which no optimiser has touched"
                  : "shown by running the source itself under sanitizers, without nvcc");
    return answer;
}

}  // namespace miscue
