#include "runner/bundle/proof.hpp"

#include <algorithm>
#include <cmath>
#include <csignal>
#include <cstring>

#include <fmt/core.h>

#include "base/support/files.hpp"
#include "base/support/process.hpp"
#include "reports/repro_script.hpp"
#include "runner/bundle/gather.hpp"
#include "runner/matrix/host_choice.hpp"
#include "runner/program/diagnostics.hpp"

namespace miscue {
namespace {

/// dash describes the signal, and under bash nvcc gives its number.
void add_marks_of_signal(int signal, Words& marks) {
    marks.insert(marks.end(), {::sigdescr_np(signal), fmt::format("due to signal {}", signal)});
}

/// The longest stretch without the numbers and paths that differ from one machine to the next.
std::string steady_part(std::string_view message) {
    std::string_view best;
    const char* start = message.data();
    for (const std::string_view word : split(message, ' ')) {
        const char* end = word.data() + word.size();
        if (word.find_first_of("0123456789/\n") != std::string_view::npos) start = end;
        const std::string_view stretch = trim({start, end});
        if (stretch.size() > best.size()) best = stretch;
    }
    return std::string(best);
}

Symptom symptom_of_build(const FailedBuild& failed, Seconds time_limit) {
    Symptom symptom{.kind = Symptom::Kind::build_fails};
    if (failed.failure.kind == BuildFailure::Kind::timeout) {
        symptom.kind = Symptom::Kind::build_hangs;
        symptom.cpu_seconds = static_cast<int>(std::ceil(time_limit.count() / 2));
        for (const int signal : {SIGKILL, SIGXCPU}) add_marks_of_signal(signal, symptom.marks);
        return symptom;
    }
    const std::string mark = steady_part(main_error_of(failed).text);
    if (!mark.empty() && contains(failed.messages, mark)) {
        symptom.marks = {mark};
        return symptom;
    }
    for (int signal = 1; signal <= SIGSYS; ++signal) {
        if (signal_name(signal) == failed.failure.signal)
            add_marks_of_signal(signal, symptom.marks);
    }
    return symptom;
}

bool has_kernel(ProgramBuilder& builder) {
    return std::ranges::any_of(builder.objects({}).modules, [](const DeviceModule& module) {
        return contains(join(module.ptx, ""), ".entry");
    });
}

}  // namespace

Symptom symptom_of(const KnownFailure& failure, const Bundle& bundle) {
    constexpr int patience = 20;
    if (const auto& failed = failure.failed_build()) {
        return symptom_of_build(*failed, failure.builder().time_limit());
    }
    const Answer& answer = bundle.answer;
    const std::optional<GoodBuild>& good = bundle.good;
    Symptom symptom{.good_status = good ? good->program_exit.value_or(0) : 0,
                    .needs_gpu = has_kernel(failure.builder())};
    if (answer.verdict == Verdict::timeout) {
        // The host spins while it waits for a kernel, so a limit on CPU time ends it.
        symptom.kind = Symptom::Kind::status;
        symptom.bad_status = 128 + SIGKILL;
        symptom.cpu_seconds = patience;
    } else if (answer.program_exit && answer.program_exit != symptom.good_status) {
        symptom.kind = Symptom::Kind::status;
        symptom.bad_status = *answer.program_exit;
    } else if (good && good->toolkit.empty() && good->program_exit &&
               good->program_output != answer.program_output) {
        symptom.kind = Symptom::Kind::output;
    }
    return symptom;
}

void prove(const ProgramBuilder& builder, Bundle& bundle) {
    const TempFolder copy;
    const TempFolder empty;
    write_files(copy.path(), bundle.reproducer.files);
    write_file(copy.path() / "repro.sh", repro_script(bundle));

    const bool simulates = bundle.symptom.needs_gpu && bundle.answer.engine != EngineKind::gpu;
    Words words{"/bin/sh", copy.path() / "repro.sh"};
    if (simulates) words.emplace_back("--build-only");
    Words environment{"NVCC=" + builder.toolkit().nvcc.string(), "TMPDIR=" + empty.path().string()};
    for (const char* name : {"PATH", "LD_LIBRARY_PATH", "CUDA_VISIBLE_DEVICES"}) {
        if (const std::string value = environment_value(name); !value.empty()) {
            environment.push_back(fmt::format("{}={}", name, value));
        }
    }
    // The script is for any machine, so it does not name a host compiler that only this one needs.
    // That variable cannot hold a path with a space, hence the link.
    const TempFolder host;
    if (!host_compiler_flags(builder.toolkit().nvcc, builder.flags().compile).empty()) {
        fs::create_symlink(choose_host_compiler(builder.toolkit().nvcc).other, host.path() / "g++");
        environment.push_back(
            fmt::format("NVCC_PREPEND_FLAGS=-ccbin={}/g++", host.path().string()));
    }
    const ProcessResult result =
        run_process({words, empty.path(), environment}, builder.time_limit() * 3 + Seconds(120));

    const ReproStatus wanted = simulates ? ReproStatus::only_built : ReproStatus::reproduced;
    const bool holds = !result.timed_out && result.exit.signal == 0 &&
                       result.exit.status == static_cast<int>(wanted) &&
                       bundle.symptom.kind != Symptom::Kind::hidden;
    bundle.proof = !holds ? Proof::failed : simulates ? Proof::simulated : Proof::reproduced;
    bundle.proof_log = without(result.output, empty.path().string() + "/") +
                       (result.timed_out ? "[stopped at the time limit]\n" : "");
}

}  // namespace miscue
