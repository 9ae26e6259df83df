#include "runner/check/float_check.hpp"

#include <fmt/core.h>

#include "runner/check/run_answer.hpp"

namespace miscue {

std::optional<Answer> judge_floats(const Runs& runs, Engines& engines, const LaunchFindings& found,
                                   const ProgramRun& as_built) {
    runs.tell("running the program without contraction or approximation");
    const Variant strict{.strict_floats = true};
    const bool approximates = runs.builder.flags().approximates;
    Answer answer = found.float_move.value_or(Answer{});
    if (runs.passes_with(strict, engines)) {
        const bool is_contraction =
            !approximates || runs.passes_with({.extra_flags = {"-fmad=false"}}, engines);
        answer.cause = is_contraction ? "contraction" : "approximation";
        answer.evidence = {is_contraction ? "it exits with 0 under `-fmad=false`"
                                          : "it exits with 0 without fast math and contraction"};
        answer.next_step = is_contraction
                               ? "compare with a tolerance; or pin the rounding with "
                                 "`__fmul_rn` and `__fadd_rn`, or `-fmad=false`"
                               : "compare with a wider tolerance, or build without fast math";
    } else {
        // Simulated PTX gives the nearest value where machine code approximates.
        Engines simulated(runs.builder, nullptr, engines.unoptimised());
        if (!found.coverage.used_machine || found.coverage.moving_outputs.empty() ||
            !runs.passes_with(strict, simulated))
            return std::nullopt;
        answer.cause = "approximation";
        answer.evidence = {
            "it exits with 0 on simulated PTX, where approximate instructions give the nearest "
            "value"};
        answer.next_step =
            "compare with a tolerance that covers the documented error of each function";
    }
    answer.blame = Blame::floating_point;
    answer.verdict = Verdict::wrong_result;
    answer.signature = "wrong-result:floating-point:" + answer.cause;
    answer.summary = fmt::format(
        "the program {} because of legal {}", ending_of(as_built),
        answer.cause == "contraction" ? "contraction of multiplies and adds" : "approximation");
    return answer;
}

}  // namespace miscue
