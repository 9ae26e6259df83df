#include "runner/fuzz/confirm.hpp"

#include <fmt/core.h>

#include "base/support/files.hpp"
#include "runner/check/check.hpp"

namespace miscue::fuzz {
namespace {

constexpr Seconds limit_for_a_run{20};

/// The program checks itself, and exits with 1 for a wrong value. A CUDA error may be the
/// machine's, unless it is one of those that only a kernel causes.
Confirmation run_plain_build(ProgramBuilder& builder) {
    const Executable& built = builder.executable({}, Runtime::real);
    if (built.failed) return Confirmation::inconclusive;
    const ProcessResult run = run_process({.words = {built.path}}, limit_for_a_run);
    if (run.succeeded()) return Confirmation::batch_only;
    const bool faulted =
        contains(run.output, "misaligned address") || contains(run.output, "an illegal");
    return run.exit.status == 1 || faulted ? Confirmation::confirmed : Confirmation::inconclusive;
}

/// A suspect, or a GPU that contradicts the PTX in every build, may be a mistake that the oracle
/// shares. But the oracle has ruled out what the source engine would have looked for.
bool blames_nvcc(const Answer& answer) {
    if (answer.blame == Blame::undecided) return answer.cause == "needs-source-engine";
    return answer.blame != Blame::none && answer.blame != Blame::source &&
           answer.blame != Blame::floating_point;
}

}  // namespace

Review review(const Specimen& specimen, const Column& column, gpu::GpuEngine& gpu,
              Seconds build_time_limit) {
    const Recipe& recipe = column.recipe;
    const TempFolder folder;
    write_file(folder.path() / "repro.cu", specimen.source);
    ProgramBuilder builder({folder.path(), {"repro.cu"}, recipe.profile.flags}, *recipe.toolkit,
                           recipe.arch, 1, build_time_limit);
    const bool on_gpu = column.engine == EngineKind::gpu;
    const Answer answer =
        check_program(builder,
                      {.machine = {on_gpu ? &gpu : nullptr, column.engine == EngineKind::sass},
                       .time_limit = limit_for_a_run,
                       .seeks_workaround = false})
            .answer;

    Review made{.done = true,
                .blame = answer.blame,
                .confirmation = Confirmation::confirmed,
                .evidence = fmt::format("`check` answers `{}`: {}", name_of(answer.blame),
                                        without(answer.summary, folder.path().string() + "/"))};
    // A launch that never ends is not repeated on the GPU.
    if (on_gpu && !specimen.symptom.failed_to_build() &&
        specimen.symptom.verdict != Verdict::timeout) {
        made.confirmation = run_plain_build(builder);
        made.evidence += made.confirmation == Confirmation::confirmed
                             ? "; a plain nvcc build fails on the GPU"
                             : "; a plain nvcc build was not seen to fail on the GPU";
    } else if (answer.blame == Blame::undecided) {
        made.confirmation = Confirmation::inconclusive;
    }
    made.upheld = blames_nvcc(answer) && made.confirmation == Confirmation::confirmed;
    if (answer.blame == Blame::ptxas && answer.engine == EngineKind::sass)
        made.evidence += "; its machine code was simulated";
    return made;
}

}  // namespace miscue::fuzz
