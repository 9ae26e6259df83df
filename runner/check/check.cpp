#include "runner/check/check.hpp"

#include <algorithm>
#include <csignal>
#include <future>

#include <fmt/core.h>

#include "base/support/files.hpp"
#include "runner/check/confirmation.hpp"
#include "runner/check/float_check.hpp"
#include "runner/check/host_check.hpp"
#include "runner/check/run_answer.hpp"
#include "runner/check/runs.hpp"
#include "runner/check/trial.hpp"
#include "runner/program/build_answer.hpp"
#include "runner/suspects/suspects.hpp"

namespace miscue {
namespace {

const Variant sanitised_variant{.debug = true, .sanitised_host = true};

/// The deepest engine that the answer holds for. A pass on `sass` needs every launch to run there.
EngineKind engine_of(const Answer& answer, const Coverage& coverage, EngineKind machine) {
    const bool has_hole =
        machine == EngineKind::sass && coverage.settled_for_ptx && answer.blame == Blame::none;
    return coverage.used_machine && !has_hole ? machine : EngineKind::ptx;
}

/// What is left unseen of the machine code.
void add_limits_of(const Machine& machine, Arch arch, Answer& answer) {
    if (machine.kind() == EngineKind::none)
        answer.not_covered.push_back("ptxas and the machine code, since " + machine.obstacle());
    if (machine.kind() != EngineKind::sass) return;
    answer.not_covered.emplace_back(
        "scheduling, scoreboards and timing, which only a GPU shows: the machine code was "
        "simulated");
    if (is_unchecked_model(machine.kind(), arch)) {
        answer.not_covered.push_back(fmt::format(
            "a real {}: its machine code's model is not checked against hardware", arch.name()));
    }
}

/// The answer if the program does not build, or if only its build is asked about.
std::optional<Answer> judge_build(ProgramBuilder& builder, const CheckOptions& options) {
    const bool links = builder.flags().last_phase.empty();
    std::optional<FailedBuild> failed = builder.objects({}).failed;
    if (!failed && links) failed = builder.executable({}, Runtime::stand_in).failed;
    if (failed)
        return answer_for_failed_build(builder, *failed, options.controls,
                                       options.seeks_workaround);
    if (links) return std::nullopt;
    Answer answer = nothing_wrong("none", "the build succeeds");
    answer.covered = {
        fmt::format("the build, as far as `{}` takes it", builder.flags().last_phase)};
    answer.not_covered = {"nothing was run"};
    return answer;
}

/// The steps of a check after the build, in the order of their claim to the answer.
class Check {
public:
    Check(ProgramBuilder& builder, const CheckOptions& options)
        : builder_(builder),
          runs_(builder, options),
          machine_(options.machine, builder.toolkit(), builder.arch()),
          engines_(builder, machine_.engine(),
                   builder.objects(sanitised_variant).failed ? Variant{.debug = true}
                                                             : sanitised_variant),
          server_(engines_, options, {}, true),
          found_(server_.findings()) {}

    Checked run() {
        const auto source_is_ready = std::async(std::launch::async, [this] {
            const std::size_t modules = builder_.objects({}).modules.size();
            if (modules == 1) engines_.prepare_source(0);
        });
        const auto machine_code_is_ready = std::async(std::launch::async, [this] {
            if (builder_.objects({}).modules.size() == 1) engines_.prepare_machine_code(0);
        });
        run_both_hosts();
        source_is_ready.wait();
        machine_code_is_ready.wait();
        Checked checked = judge();
        if (engines_.has_gpu()) real_ = confirm_on_gpu(runs_, as_built_, checked);
        describe(checked.answer);
        return checked;
    }

private:
    void run_both_hosts() {
        runs_.tell("running the program under sanitizers");
        sanitised_ = runs_.with_stand_in(sanitised_variant, server_);
        if (sanitised_ && stops_inside_library(builder_, *sanitised_)) sanitised_.reset();
        if (sanitised_) host_fault_ = fault_of_host_code(builder_, *sanitised_);
        const bool was_slow_on_host = sanitised_ &&
                                      sanitised_->end == ProgramRun::End::out_of_time &&
                                      sanitised_->in_launches < sanitised_->in_all / 2;
        if (sanitised_ && !sanitised_->status() &&
            (!was_slow_on_host || found_.finding || host_fault_)) {
            as_built_ = *sanitised_;
            return;
        }
        runs_.tell("running the program as built");
        as_built_ = runs_.with_stand_in({}, server_).value();
        if (!host_fault_) host_fault_ = fault_of_host_code(builder_, as_built_);
    }

    Checked judge() {
        // A failed call explains a later fault in a kernel; a kernel's fault explains a crash.
        const bool is_misuse = host_fault_ && !as_built_.misuses.empty();
        if (found_.finding && !is_misuse) return *found_.finding;
        if (host_fault_) return {*host_fault_};
        if (auto answer = judge_unfinished_run()) return {*answer};
        if (sanitised_) {
            if (auto answer = judge_host_compiler(runs_, server_, *sanitised_, as_built_))
                return {*answer};
        }
        if (found_.finding) return *found_.finding;
        if (found_.hole) return {*found_.hole};
        return {judge_finished_run()};
    }

    std::optional<Answer> judge_unfinished_run() {
        if (const auto& call = as_built_.uncovered) {
            Answer answer = undecided(
                "uncovered-call",
                fmt::format("the program calls `{}`, which miscue does not cover", call->call),
                "check the kernel in a program that does without that call");
            answer.location.place = users_place(builder_, call->places);
            answer.not_covered = {fmt::format("`{}`, and all that follows it", call->call)};
            return answer;
        }
        if (as_built_.awaited_input && as_built_.status() != 0) {
            return undecided(
                "waits-on-input",
                "the program reads its standard input, was given none, and " + ending_of(as_built_),
                "give it one with `--stdin FILE`");
        }
        if (as_built_.status()) return std::nullopt;
        if (found_.hole) return found_.hole;
        constexpr Seconds heavy_launch(0.02);
        const bool is_heavy = as_built_.in_launches > as_built_.in_all / 2 &&
                              as_built_.in_launches > heavy_launch * as_built_.launches;
        if (found_.too_heavy.empty() && is_heavy) {
            found_.too_heavy = fmt::format(
                "the program was stopped after {} launches, at the time limit", as_built_.launches);
        }
        if (!found_.too_heavy.empty() && found_.coverage.on_ptx > 0) {
            Answer answer = nothing_wrong("partly-checked",
                                          "the engines agree as far as the check went, but it did "
                                          "not reach the program's end");
            answer.verdict = Verdict::unsupported;
            answer.next_step = "to check all of it, use a smaller input or a longer `--time`";
            return answer;
        }
        if (sanitised_ && sanitised_->status()) return std::nullopt;
        return undecided(
            "timeout",
            fmt::format("the program did not end within {:g} s", runs_.options.time_limit.count()),
            "look for an endless loop; or use a smaller input, or a longer `--time`");
    }

    Answer judge_finished_run() {
        const Coverage& coverage = found_.coverage;
        const bool passes = as_built_.status() == 0;
        if (!passes && coverage.has_float_freedom) {
            if (auto answer = judge_floats(runs_, engines_, found_, as_built_)) return *answer;
        }
        if (!passes && coverage.unwritten_store) return *coverage.unwritten_store;
        if (coverage.launches > 0 && coverage.on_ptx == 0) {
            return undecided(
                "too-heavy",
                fmt::format("the program {}, but each of its launches is too heavy to be checked",
                            ending_of(as_built_)),
                "check the program on a smaller input");
        }
        if (coverage.has_hidden_results && !coverage.has_evidence &&
            !(passes && coverage.has_float_freedom)) {
            return undecided("nothing-to-compare",
                             "every result of the kernels legally varies, so the engines cannot be "
                             "held against each other",
                             "let a kernel also store a result that is exact");
        }
        if (passes) {
            return nothing_wrong("none", coverage.launches > 0
                                             ? "the engines agree, and the program exits with 0"
                                             : "the program exits with 0, but launches no kernel");
        }
        const int signal = as_built_.exit.signal;
        const bool differs_when_sanitised = sanitised_ && sanitised_->status() == 0;
        if (!as_built_.status() || (signal != 0 && signal != SIGABRT) || differs_when_sanitised) {
            return undecided(
                signal != 0          ? "crash"
                : as_built_.status() ? "flaky"
                                     : "timeout",
                fmt::format("the program {} in its host code, {}", ending_of(as_built_),
                            differs_when_sanitised ? "but not under sanitizers"
                                                   : "and no sanitizer shows why"),
                "look for a variable that is read before it is set, as with Valgrind");
        }
        if (coverage.launches == 0 && !unlaunched_kernels().empty()) {
            return undecided(
                "nothing-launched",
                fmt::format("the program {} before it launches a kernel", ending_of(as_built_)),
                "read what it printed; it may need an `--arg` or another device");
        }
        if (found_.stopped_kernel && found_.stopped_kernel->cause != "assert" &&
            found_.stopped_kernel->cause != "trap") {
            Answer answer = undecided(
                "too-heavy",
                "a launch that was not checked whole fails: " + found_.stopped_kernel->summary,
                "check the program on a smaller input, or with a longer `--time`");
            answer.location = found_.stopped_kernel->location;
            return answer;
        }
        if (coverage.has_hidden_results && runs_.passes_with(engines_.unoptimised(), engines_)) {
            return undecided("engines-disagree",
                             fmt::format("the program {} as built and with 0 under `-G`, but the "
                                         "two differ only where results may legally vary",
                                         ending_of(as_built_)),
                             "store each result at a place of its own and check again; a test that "
                             "relies on the order of threads is at fault itself");
        }
        if (auto answer = suspect_in_both_builds()) return *answer;
        Answer answer = nothing_wrong(
            "logic", fmt::format("the engines agree, yet the program {}: the fault is in its logic",
                                 ending_of(as_built_)));
        answer.verdict = Verdict::wrong_result;
        answer.signature = "wrong-result:none:logic";
        answer.next_step =
            "debug the algorithm, or the test's expectation: nvcc compiles what the source says";
        if (coverage.has_float_freedom) answer.next_step += "; a test of floats needs a tolerance";
        if (coverage.on_source < coverage.launches)
            answer.summary += ", or in what was not covered";
        if (found_.stopped_kernel) {
            answer.location = found_.stopped_kernel->location;
            answer.evidence.push_back(for_people(found_.stopped_kernel->summary));
        }
        return answer;
    }

    /// Where the source engine did not run, both builds may follow one mistake.
    std::optional<Answer> suspect_in_both_builds() {
        for (const auto& [module, launch] : found_.unseen_by_source) {
            LaunchTrial trial(engines_, module, launch, 0, runs_.options.time_limit);
            trial.instruction_budget = checked_budget;
            const simulator::Observations seen = trial.observe(engines_.unoptimised(), {});
            for (const simulator::Event& event : seen.doubtful_arithmetic) {
                const SourcePlace place = users_place(builder_, event.places);
                if (place.file.empty()) continue;
                found_.coverage.add_gap(fmt::format(
                    "the arithmetic at {}:{}, which is undefined if it is signed or out of range",
                    fs::path(place.file).filename().string(), place.line));
                break;
            }
            const auto suspect = find_suspect(builder_, seen, builder_.objects({}).warnings);
            if (!suspect) continue;
            Answer answer =
                undecided(suspect->cause,
                          fmt::format("the program {}, and its source may be at fault: {}",
                                      ending_of(as_built_), suspect->reason),
                          suspect->next_step);
            answer.location = {suspect->place, trial.kernel()};
            return answer;
        }
        return std::nullopt;
    }

    Words unlaunched_kernels() {
        Words names;
        for (std::uint32_t module = 0; module < builder_.objects({}).modules.size(); ++module) {
            for (const KernelInfo& kernel : engines_.code({}, module).info.kernels) {
                if (!found_.coverage.kernels.contains(kernel.name))
                    add_once(names, fmt::format("`{}`", readable_name(kernel.name)));
            }
        }
        return names;
    }

    void describe(Answer& answer) {
        found_.coverage.describe(answer);
        const auto add_gap = [&](const std::string& gap) { answer.not_covered.push_back(gap); };
        if (sanitised_ && sanitised_->status()) {
            answer.covered.emplace_back("the host code, under sanitizers and as built");
            add_gap("uninitialised values and races in the host code");
        } else if (!sanitised_) {
            add_gap("the host code under sanitizers, which it does not build or run with here");
        } else if (as_built_.status()) {
            add_gap("the end of the host code under sanitizers, where it is too slow");
        }
        if (!found_.too_heavy.empty()) add_gap(found_.too_heavy);
        if (as_built_.awaited_input)
            add_gap(
                "the program reads its standard input, and found it empty; `--stdin FILE` gives it "
                "one");
        for (const std::string& gap : as_built_.gaps) add_gap(gap);
        add_limits_of(machine_, builder_.arch(), answer);
        if (std::ranges::count(builder_.objects({}).modules, false, &DeviceModule::ptx_is_final) >
            0) {
            add_gap(
                "the PTX of link-time optimisation, which the toolkit does not keep; that of "
                "`-rdc` was simulated");
        }
        if (const Words unused = found_.finding ? Words{} : unlaunched_kernels(); !unused.empty())
            add_gap("never launched: " + brief_list(unused));

        const bool is_compiler = answer.blame == Blame::cicc || answer.blame == Blame::ptxas ||
                                 answer.blame == Blame::host_compiler;
        if (is_compiler && answer.next_step.empty()) {
            answer.next_step = fmt::format(
                "{}report the fault to {}",
                answer.workaround.empty()
                    ? ""
                    : fmt::format("build with `{}` for now, and ", join(answer.workaround, " ")),
                answer.blame == Blame::host_compiler ? "the host compiler's makers" : "NVIDIA");
        }
        const ProgramRun& last = real_ ? *real_ : as_built_;
        answer.program_exit = last.status();
        answer.program_output = last.output + last.errors;
        answer.engine = engine_of(answer, found_.coverage, machine_.kind());
    }

    ProgramBuilder& builder_;
    Runs runs_;
    Machine machine_;
    Engines engines_;
    Server server_;
    LaunchFindings& found_;
    std::optional<ProgramRun> sanitised_;
    ProgramRun as_built_;
    std::optional<ProgramRun> real_;
    std::optional<Answer> host_fault_;
};

}  // namespace

Checked check_program(ProgramBuilder& builder, const CheckOptions& options) {
    if (options.on_progress) options.on_progress("building");
    const auto sanitised_is_ready = std::async(std::launch::async, [&] {
        if (builder.flags().last_phase.empty()) builder.objects(sanitised_variant);
    });
    const std::optional<Answer> answer = judge_build(builder, options);
    sanitised_is_ready.wait();
    if (answer) return {*answer};
    return Check(builder, options).run();
}

Checked check_if_failing(ProgramBuilder& builder, const CheckOptions& options) {
    if (auto answer = judge_build(builder, options)) return {*answer};
    const Runs runs(builder, options);
    const Machine machine(options.machine, builder.toolkit(), builder.arch());
    const bool has_gpu = machine.kind() == EngineKind::gpu && !runs.uses_managed_memory();
    Engines engines(builder, machine.kind() == EngineKind::sass ? machine.engine() : nullptr,
                    {.debug = true});
    Server server(engines, options, {}, false);
    const std::optional<ProgramRun> run =
        has_gpu ? runs.for_real({}) : runs.with_stand_in({}, server);
    const LaunchFindings& found = server.findings();
    if (!run || run->status() != 0 || fault_of_host_code(builder, *run) ||
        found.stored_unwritten_register)
        return check_program(builder, options);
    Answer answer = nothing_wrong("none", "the program exits with 0");
    answer.engine = has_gpu ? EngineKind::gpu : engine_of(answer, found.coverage, machine.kind());
    found.coverage.describe(answer);
    answer.program_exit = 0;
    answer.program_output = run->output + run->errors;
    return {answer};
}

}  // namespace miscue
