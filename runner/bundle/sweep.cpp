#include "runner/bundle/sweep.hpp"

#include <algorithm>
#include <array>
#include <atomic>

#include <fmt/core.h>

#include "base/support/task_pool.hpp"
#include "runner/matrix/profile.hpp"
#include "runner/matrix/version.hpp"
#include "runner/program/diagnostics.hpp"

namespace miscue {
namespace {

/// One for each generation of GPUs.
constexpr std::array swept_archs{70, 75, 80, 89, 90, 100, 120};

/// Without the heading that names the toolkit and the arch. Empty if the link makes other code.
Words final_ptx(ProgramBuilder& builder) {
    Words texts;
    for (const DeviceModule& module : builder.objects({}).modules) {
        if (!module.ptx_is_final) return {};
        for (const std::string& ptx : module.ptx) {
            texts.push_back(ptx.substr(std::min(ptx.find(".address_size"), ptx.size())));
        }
    }
    return texts;
}

}  // namespace

std::optional<FailedBuild> failure_to_build(ProgramBuilder& builder) {
    const std::optional<FailedBuild>& failed = builder.objects({}).failed;
    if (failed || !builder.flags().last_phase.empty()) return failed;
    return builder.executable({}, Runtime::stand_in).failed;
}

std::string blind_spot(Blame blame, const Answer& answer, ProgramBuilder& builder) {
    if (blame == Blame::ptxas && is_unchecked_model(answer.engine, builder.arch()))
        return "its simulated machine code is right, but not checked against hardware";
    if (answer.engine >= EngineKind::sass) return {};
    if (blame == Blame::ptxas) return "its machine code did not run";
    if (blame == Blame::cicc && final_ptx(builder).empty()) {
        return "the link leaves no PTX to simulate";
    }
    return {};
}

std::string first_line_of(const Error& error) {
    const std::string_view message = error.what();
    return std::string(message.substr(0, message.find('\n')));
}

KnownFailure::KnownFailure(ProgramBuilder& builder, const Answer& answer, MachineOptions machine)
    : builder_(builder), answer_(answer), machine_(machine), failed_(failure_to_build(builder)) {}

Program KnownFailure::with_flags(const Words& flags) const {
    Program program = builder_.program();
    program.flags = builder_.plain_command({.extra_flags = flags});
    program.flags.erase(program.flags.begin());
    return program;
}

FaultTrial KnownFailure::look_in(const Program& program, const Toolkit& toolkit, Arch arch) const {
    if (!failed_ && answer_.blame == Blame::ptxas &&
        Machine(machine_, toolkit, arch).kind() == EngineKind::none) {
        return {Reach::not_run, "nothing here can run its machine code"};
    }
    try {
        ProgramBuilder other(program, toolkit, arch, 1, builder_.time_limit());
        return failed_ ? look_in_build(other) : look_in_run(other);
    } catch (const Error& error) {
        return {Reach::not_run, first_line_of(error)};
    }
}

FaultTrial KnownFailure::look_in_build(ProgramBuilder& other) const {
    if (const std::optional<FailedBuild> failed = failure_to_build(other)) {
        if (failed_ && signature_of(*failed) == signature_of(*failed_)) return {Reach::affected};
        return {Reach::fails_otherwise, fmt::format("`{}`", signature_of(*failed))};
    }
    // Code generation that was put off has not been seen to work.
    const bool is_put_off =
        other.flags().link_time_optimised && !other.flags().last_phase.empty() &&
        !builder_.flags().link_time_optimised && answer_.blame != Blame::front_end;
    if (is_put_off) return {Reach::not_run, "it compiles, but leaves the rest to a link"};
    return {Reach::unaffected};
}

FaultTrial KnownFailure::look_in_run(ProgramBuilder& other) const {
    if (FaultTrial built = look_in_build(other); built.reach != Reach::unaffected) return built;
    const Words ptx = final_ptx(other);
    if (answer_.blame == Blame::cicc && !ptx.empty() && ptx == final_ptx(builder_)) {
        return {Reach::affected};
    }
    // A program that tests itself need not be checked where it passes.
    const auto check = answer_.program_exit == 0 ? check_program : check_if_failing;
    const Answer answer = check(other, {.machine = machine_, .seeks_workaround = false}).answer;
    FaultTrial trial{.program_exit = answer.program_exit, .program_output = answer.program_output};
    if (answer.signature == answer_.signature) {
        trial.reach = Reach::affected;
    } else if (answer.cause == "unchecked-arch") {
        trial.detail = "its simulated machine code is wrong, but not checked against hardware";
    } else if (const std::string spot = blind_spot(answer_.blame, answer, other); !spot.empty()) {
        trial.detail = spot;
    } else if (answer.blame == Blame::none && answer.cause != "partly-checked") {
        trial.reach = Reach::unaffected;
    } else {
        const bool is_untested = standing_of(answer.verdict) == Standing::untested;
        trial.reach = is_untested ? Reach::not_run : Reach::fails_otherwise;
        trial.detail = answer.summary;
    }
    const bool is_simulated =
        answer.engine == EngineKind::sass && answer_.engine == EngineKind::gpu;
    if (is_simulated && trial.detail.empty()) trial.detail = "simulated";
    return trial;
}

void sweep(const KnownFailure& failure, const SweepOptions& options, Bundle& bundle) {
    const ProgramBuilder& own = failure.builder();
    struct Step {
        std::vector<ReachRow>* rows;
        std::size_t row;
        Program program;
        const Toolkit* toolkit;
        Arch arch;
    };
    std::vector<Step> steps;
    const auto add = [&](std::vector<ReachRow>& rows, const std::string& name, Program program,
                         const Toolkit& toolkit, Arch arch) {
        steps.push_back({&rows, rows.size(), std::move(program), &toolkit, arch});
        rows.push_back({name, Reach::not_run, "the time for these trials ran out"});
    };

    std::vector<Toolkit> toolkits = options.others;
    toolkits.push_back(own.toolkit());
    // Another build of the same version must not pass for a newer one.
    std::ranges::sort(toolkits, [&](const Toolkit& left, const Toolkit& right) {
        if (left.version != right.version) return version_precedes(left.version, right.version);
        return left.digest != right.digest && right.digest == own.toolkit().digest;
    });
    for (const Toolkit& toolkit : toolkits) {
        if (toolkit.digest != own.toolkit().digest) {
            add(bundle.toolkits, toolkit.name, own.program(), toolkit, own.arch());
            continue;
        }
        bundle.own_toolkit = bundle.toolkits.size();
        bundle.toolkits.push_back({toolkit.name, Reach::affected});
    }
    for (const Profile& profile : shipped_profiles()) {
        if (profile.flags.empty()) {
            bundle.profiles.push_back({profile.name, Reach::affected});
            continue;
        }
        add(bundle.profiles, fmt::format("{} (`{}`)", profile.name, join(profile.flags, " ")),
            failure.with_flags(profile.flags), own.toolkit(), own.arch());
    }
    bundle.archs.push_back({own.arch().name(), Reach::affected});
    Words archs = own.toolkit().archs;
    std::ranges::sort(archs, {},
                      [&](const std::string& name) { return std::pair(name.size(), name); });
    for (const std::string& name : archs) {
        const Arch arch = parse_arch(name, archs);
        if (arch == own.arch()) continue;
        if (failure.failed_build() || std::ranges::count(swept_archs, arch.number) > 0) {
            add(bundle.archs, name, own.program(), own.toolkit(), arch);
        } else {
            bundle.archs.push_back({name, Reach::not_run, "one arch of each generation is tried"});
        }
    }

    const Clock::time_point deadline = deadline_after(options.time_limit);
    std::atomic<std::size_t> done = 0;
    for_each_index(steps.size(), options.jobs, [&](std::size_t i) {
        const Step& step = steps[i];
        if (step.rows != &bundle.toolkits && Clock::now() > deadline) return;
        const FaultTrial trial = failure.look_in(step.program, *step.toolkit, step.arch);
        ReachRow& row = (*step.rows)[step.row];
        row = {row.name, trial.reach, trial.detail};
        if (options.on_progress) {
            options.on_progress(
                fmt::format("trying toolkits, profiles and archs: {} of {}", ++done, steps.size()));
        }
    });
}

}  // namespace miscue
