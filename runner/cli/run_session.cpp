#include "runner/cli/run_session.hpp"

#include <algorithm>
#include <cstdio>
#include <mutex>
#include <optional>

#include <fmt/core.h>

#include "reports/output_folder.hpp"
#include "reports/progress.hpp"
#include "reports/summary.hpp"
#include "runner/build/control.hpp"
#include "runner/cli/colour.hpp"
#include "runner/cli/messages.hpp"
#include "runner/cli/run_assurance.hpp"
#include "runner/cli/run_text.hpp"
#include "runner/cli/workspace.hpp"
#include "runner/history/history.hpp"
#include "runner/pack/packed_compiler.hpp"
#include "runner/pack/packed_programs.hpp"
#include "runner/plan/shard.hpp"
#include "runner/run/program_cell.hpp"
#include "runner/run/run.hpp"

namespace miscue {
namespace {

/// One run of a plan, from its heading to its reports.
class RunSession {
public:
    RunSession(const Settings& settings, const std::string& pack, const Plan& whole,
               gpu::GpuEngine& gpu)
        : settings_(settings), pack_(pack), whole_(whole), plan_(whole), gpu_(gpu) {
        keep_shard(plan_, settings.shard);
    }

    [[nodiscard]] const Plan& plan() const { return plan_; }

    /// `begun` has the suite, the time of the start and the warnings so far.
    FinishedRun perform(const RunRecord& begun, Clock::time_point start, Compiler& compiler,
                        ProgramSupply& programs) {
        OutputFolder out(settings_.out);
        describe(begun);
        run_cells(out, compiler, programs);
        run_.costs.wall_seconds = Seconds(Clock::now() - start).count();
        run_.costs.runner_cpu_seconds = own_usage().cpu_seconds;
        run_.costs.runner_peak_kib = own_usage().peak_kib;

        const std::vector<Finding> findings = group_findings(run_.results);
        const std::optional<Trend> trend = add_to_history();
        // First, since nobody may be reading the terminal any more.
        out.finish(run_, findings, nullptr, trend ? &*trend : nullptr);
        print_in_colour(stdout, format_summary(run_, findings));
        fmt::print("results: {}\n", printable(settings_.out.string()));
        std::fflush(stdout);
        for (const std::string& warning : run_.warnings) print_warning(warning);
        try {
            if (!problem_) require_assurance(run_, whole_, settings_, gpu_.found());
        } catch (const SetupError&) {
            problem_ = std::current_exception();
        }
        return {std::move(run_), !findings.empty(), problem_};
    }

private:
    void describe(const RunRecord& begun) {
        run_ = matrix_of(whole_);
        run_.started = begun.started;
        run_.suite = begun.suite;
        run_.warnings = begun.warnings;
        run_.shard = settings_.shard;
        run_.selection = selection_of(whole_);
        run_.planned_cells = plan_.cell_count();
        const gpu::Greeting& gpus = gpu_.found();
        for (const gpu::Device& device : gpus.devices) run_.gpus.push_back(device.name);

        fmt::print("{}", plan_text(whole_));
        if (run_.shard.count > 1) {
            fmt::print("shard {}/{}: {} of {}\n", run_.shard.index, run_.shard.count,
                       run_.planned_cells, count_of(whole_.cell_count(), "cell"));
        }
        fmt::print("{}\n{}\n",
                   run_.gpus.empty() ? "no GPU: " + printable(gpus.problem)
                                     : "GPU: " + printable(join(run_.gpus, ", ")),
                   nvdisasm_note(whole_));
        std::fflush(stdout);
    }

    /// A pack's own cases have no files here, so they go by name.
    [[nodiscard]] Words selector_here(const Words& selector) const {
        if (pack_.empty() || selector.front() == "--filter") return selector;
        Words words;
        for (const ProgramCell& cell : plan_.programs) {
            if (words_that_select(*cell.source) == selector)
                words = {"--filter", cell.source->name};
        }
        return words;
    }

    void run_cells(OutputFolder& out, Compiler& compiler, ProgramSupply& programs) {
        ProgressLine progress(plan_.cell_count());
        std::mutex mutex;
        const auto add_verdict = [&](Result result) {
            const std::lock_guard lock(mutex);
            out.add(result);
            progress.add(result);
            run_.results.push_back(std::move(result));
        };
        const auto add_warning = [&](const std::string& warning) {
            const std::lock_guard lock(mutex);
            run_.warnings.push_back(warning);
        };
        const auto keep_bad_input = [&](const UsageError& error) {
            const std::lock_guard lock(mutex);
            if (!problem_) problem_ = std::make_exception_ptr(error);
        };
        const auto command_for = [&](const Words& selector, const Column& column) {
            return rerun_command(settings_, pack_, selector_here(selector), column);
        };
        run_.costs = run_plan(plan_, settings_.run, compiler, programs, gpu_,
                              {add_verdict, add_warning, keep_bad_input, command_for});
    }

    /// A shard is recorded when it is merged. A bad database loses no result.
    std::optional<Trend> add_to_history() {
        if (settings_.history.empty() || run_.shard.count > 1 || interrupting_signal() != 0) {
            return std::nullopt;
        }
        try {
            record_run(settings_.history, run_);
            return trend_up_to(settings_.history, run_);
        } catch (const Error& error) {
            run_.warnings.push_back(fmt::format("the run is not in the history: {}", error.what()));
            if (!problem_) problem_ = std::current_exception();
            return std::nullopt;
        }
    }

    const Settings& settings_;
    const std::string& pack_;
    const Plan& whole_;
    Plan plan_;
    gpu::GpuEngine& gpu_;
    RunRecord run_;
    std::exception_ptr problem_;
};

FinishedRun run_with_toolkits(const Settings& settings, const RunRequest& request) {
    const Clock::time_point start = Clock::now();
    RunRecord begun{.started = utc_now(), .suite = settings.suite};
    SelectedCases cases(settings);
    add_shipped_cases(cases, request.also, settings);
    const Workspace workspace(settings, cases.kernels.size() + cases.programs.size());
    Compiler compiler(settings.run.cache_folder, settings.run.build_time_limit);
    refuse_unusable_profiles(compiler, workspace.recipes);
    const Plan plan = workspace.plan(cases, settings);
    begun.warnings = workspace.warnings(cases);
    LocalPrograms programs(settings.run.build_time_limit);
    return RunSession(settings, request.pack, plan, *workspace.gpu)
        .perform(begun, start, compiler, programs);
}

FinishedRun run_from_pack(const Settings& settings, const RunRequest& request) {
    const Clock::time_point start = Clock::now();
    RunRecord begun{.started = utc_now()};
    Pack pack(request.pack);
    begun.suite = pack.contents().suite;
    begun.warnings = pack.contents().warnings;

    gpu::GpuEngine gpu(running_program, settings.run.launch_time_limit);
    Plan plan = pack.plan(pack_filter_of(settings), gpu.found(), settings.engine);
    plan.expects_known_faults = settings.expects_known_faults;
    if (plan.expects_known_faults) plan.known_faults = pack.manifest().known_faults();
    RunSession session(settings, request.pack, plan, gpu);
    PackedCompiler compiler(pack);
    PackedPrograms programs(pack, session.plan());
    return session.perform(begun, start, compiler, programs);
}

}  // namespace

ExitCode FinishedRun::conclude() const {
    if (has_findings) return ExitCode::something_wrong;
    if (run.results.size() < run.planned_cells) return ExitCode::could_not_run;
    if (problem) std::rethrow_exception(problem);
    return ExitCode::nothing_wrong;
}

FinishedRun perform_run(const Settings& settings, RunRequest request) {
    if (!settings.history.empty() && settings.shard.count == 1) check_history(settings.history);
    Words sources = settings.paths;
    if (!request.pack.empty()) {
        sources.push_back(request.pack);
    } else if (const auto pack = std::ranges::find_if(sources, is_meant_as_pack);
               pack != sources.end()) {
        request.pack = *pack;
    } else {
        return run_with_toolkits(settings, request);
    }
    if (sources.size() > 1 || !request.also.empty()) {
        throw UsageError(fmt::format("no case can be added to the pack `{}`", request.pack),
                         "run one pack at a time, and narrow it with `--filter`");
    }
    return run_from_pack(settings, request);
}

PackFilter pack_filter_of(const Settings& settings) {
    PackFilter filter{
        .cases = settings.filters, .only = settings.only, .toolkits = settings.toolkits};
    for (const Profile& profile : settings.profiles) {
        if (settings.profiles_named) filter.profiles.push_back(profile.name);
    }
    for (const GivenValue& arch : settings.archs) filter.archs.push_back(arch.text);
    return filter;
}

Option also_option(Words& globs) {
    return {"--also", "GLOB", "Also these cases of the full suite, such as `known`; repeatable",
            &globs};
}

}  // namespace miscue
