#include <algorithm>
#include <cstdio>
#include <mutex>
#include <optional>
#include <set>

#include <fmt/core.h>

#include "base/support/error.hpp"
#include "base/support/files.hpp"
#include "reports/output_folder.hpp"
#include "reports/progress.hpp"
#include "reports/summary.hpp"
#include "runner/build/control.hpp"
#include "runner/cli/commands.hpp"
#include "runner/cli/workspace.hpp"
#include "runner/run/run.hpp"

namespace miscue {
namespace {

RunRecord describe_run(const Settings& settings, const Workspace& workspace, const Plan& plan) {
    RunRecord run{.suite = settings.suite, .planned_cells = plan.cell_count()};
    for (const Toolkit& toolkit : workspace.found.toolkits) {
        run.toolkits.push_back({toolkit.name, toolkit.nvcc, toolkit.digest});
    }
    if (!plan.batches.empty()) {
        for (const Profile& profile : settings.profiles) run.profiles.push_back(profile.name);
        for (const Arch arch : workspace.archs) run.archs.push_back(arch.name());
    }
    for (const ProgramCell& cell : plan.programs) {
        add_once(run.profiles, cell.column.recipe.profile.name);
        add_once(run.archs, cell.column.recipe.arch.name());
    }
    for (const gpu::Device& device : workspace.gpu->found().devices)
        run.gpus.push_back(device.name);
    for (const std::string& problem : workspace.found.problems) {
        run.warnings.push_back("a toolkit was left out: " + problem);
    }
    return run;
}

void print_heading(const RunRecord& run, const SelectedCases& cases, const Workspace& workspace,
                   const Settings& settings, const Plan& plan) {
    const gpu::Greeting& gpus = workspace.gpu->found();
    Words toolkits;
    for (const ToolkitRecord& toolkit : run.toolkits) toolkits.push_back(toolkit.name);
    if (!cases.kernels.empty()) {
        Words archs;
        for (const Arch arch : workspace.archs) archs.push_back(arch.name());
        fmt::print("{} x {} x {} x nvcc {}\n", count_of(cases.kernels.size(), "case"),
                   count_of(settings.profiles.size(), "profile"), join(archs, " "),
                   join(toolkits, " "));
    }
    if (!cases.programs.empty()) {
        fmt::print("{} in {} with nvcc {}\n", count_of(cases.programs.size(), "program case"),
                   count_of(plan.programs.size(), "cell"), join(toolkits, " "));
    }
    fmt::print("{}\n\n", run.gpus.empty() ? "no GPU: " + printable(gpus.problem)
                                          : "GPU: " + printable(join(run.gpus, ", ")));
    std::fflush(stdout);
}

/// `miscue` if that would start this very program, else its path.
std::string program_name() {
    const auto on_path = find_program("miscue", environment_value("PATH"));
    std::error_code ignored;
    return on_path && fs::equivalent(*on_path, running_program, ignored)
               ? "miscue"
               : fs::read_symlink(running_program).string();
}

std::string command_for(const Settings& settings, const Words& selector, const Column& column) {
    const Recipe& recipe = column.recipe;
    Words words{program_name(), "run"};
    words.insert(words.end(), selector.begin(), selector.end());
    words.insert(words.end(), {"--profile", recipe.profile.name, "--arch", recipe.arch.name(),
                               "--toolkit", recipe.toolkit->nvcc});
    if (column.engine != EngineKind::none) {
        words.insert(words.end(), {"--engine", std::string(name_of(column.engine))});
    }
    words.insert(words.end(), settings.repeated_flags.begin(), settings.repeated_flags.end());
    // Its own folder, so that it does not replace the results that it came from.
    const fs::path out = settings.out.filename() == "rerun" ? settings.out : settings.out / "rerun";
    words.insert(words.end(), {"--out", out});
    return shell_command(words);
}

/// Without `--arch`, the archs that were added only to be built and simulated are not held to it.
/// Nor does `ptx` hold for shipped programs that only a GPU can run.
std::size_t cells_that_settled(const RunRecord& run, const ProgramCases& programs,
                               const Settings& settings, const gpu::Greeting& gpus) {
    const std::vector<Arch> home = home_archs(gpus);
    std::set<std::string> needs_more_than_required;
    for (const ProgramCase& program : programs) {
        const Needs& needs = program.header.needs;
        if (program.origin.empty() && (needs.gpu || needs.libnvvm) &&
            settings.required_engine < EngineKind::gpu) {
            needs_more_than_required.insert(program.name);
        }
    }
    return std::ranges::count_if(run.results, [&](const Result& cell) {
        const bool held =
            !settings.archs.empty() || std::ranges::count(home, cell.arch, &Arch::name) > 0;
        // With no engine, it is a build case, or something that the toolkit or the case lacks.
        if (cell.engine == EngineKind::none && cell.verdict != Verdict::not_run) return false;
        if (needs_more_than_required.contains(cell.case_name)) return false;
        const bool tested = standing_of(cell.verdict) != Standing::untested;
        return held && (!tested || cell.engine < settings.required_engine);
    });
}

/// Throws if a run without findings still gives no assurance.
void require_complete(const RunRecord& run, const ProgramCases& programs, const Settings& settings,
                      const gpu::Greeting& gpus) {
    if (const auto count = std::ranges::count(run.results, true, &Result::setup_error)) {
        throw SetupError(fmt::format("set-up errors kept {} from running", count_of(count, "cell")),
                         "the reasons are above; `miscue doctor` may tell more");
    }
    if (nothing_ran(run.results)) {
        throw SetupError("no cell was run", "the reasons are above; `miscue doctor` may tell more");
    }
    if (settings.required_engine == EngineKind::none) return;
    if (const std::size_t count = cells_that_settled(run, programs, settings, gpus)) {
        throw SetupError(fmt::format("{} did not run on the required engine `{}`",
                                     count_of(count, "cell"), name_of(settings.required_engine)),
                         "`miscue list matrix` shows what each cell can run on");
    }
}

ExitCode run_command(const Settings& settings) {
    const Clock::time_point start = Clock::now();
    const SelectedCases cases(settings);
    Workspace workspace(settings);
    Compiler compiler(settings.run.cache_folder, settings.run.build_time_limit);
    refuse_unusable_profiles(compiler, workspace.recipes);
    const gpu::Greeting& gpus = workspace.gpu->found();
    const Plan plan = workspace.plan(cases, settings);

    OutputFolder out(settings.out);
    RunRecord run = describe_run(settings, workspace, plan);
    run.warnings.insert(run.warnings.end(), cases.warnings.begin(), cases.warnings.end());
    print_heading(run, cases, workspace, settings, plan);
    std::optional<UsageError> bad_input;
    {
        ProgressLine progress(plan.cell_count());
        std::mutex mutex;
        const Listener listener{.verdict =
                                    [&](Result result) {
                                        const std::lock_guard lock(mutex);
                                        out.add(result);
                                        progress.add(result);
                                        run.results.push_back(std::move(result));
                                    },
                                .warning =
                                    [&](const std::string& warning) {
                                        const std::lock_guard lock(mutex);
                                        run.warnings.push_back(warning);
                                    },
                                .bad_input =
                                    [&](const UsageError& error) {
                                        const std::lock_guard lock(mutex);
                                        if (!bad_input) bad_input = error;
                                    },
                                .command =
                                    [&](const Words& selector, const Column& column) {
                                        return command_for(settings, selector, column);
                                    }};
        run.costs = run_plan(plan, settings.run, compiler, *workspace.gpu, listener);
    }
    run.costs.wall_seconds = Seconds(Clock::now() - start).count();
    run.costs.runner_cpu_seconds = own_usage().cpu_seconds;
    run.costs.runner_peak_kib = own_usage().peak_kib;

    const std::vector<Finding> findings = group_findings(run.results);
    out.finish(run, findings);  // First, since nobody may be reading the terminal any more.
    fmt::print("{}", format_summary(run, findings));
    fmt::print("results: {}\n", printable(settings.out.string()));
    std::fflush(stdout);
    for (const std::string& warning : run.warnings) {
        fmt::print(stderr, "warning: {}\n", printable(warning));
    }

    if (!findings.empty()) return ExitCode::something_wrong;
    if (run.results.size() < run.planned_cells) return ExitCode::could_not_run;
    if (bad_input) throw UsageError(*bad_input);
    require_complete(run, cases.programs, settings, gpus);
    return ExitCode::nothing_wrong;
}

}  // namespace

Subcommand run_subcommand() {
    return {
        .name = "run",
        .summary = "Build the cases across the matrix, run them, and compare with CPU references",
        .examples =
            "  miscue run\n"
            "  miscue run my_test.cu more_tests/ --profile default\n"
            "  miscue run --suite full --arch sm_90 --require-engine gpu\n"
            "  miscue run --filter 'reinterpret/*' --profile default --toolkit 13.0",
        .setting_keys = {"suite", "filters", "only", "profiles", "toolkits", "archs", "engine",
                         "require-engine", "checkers", "known-faults", "jobs", "build-timeout",
                         "launch-timeout", "cache-dir", "out"},
        .takes_cases = true,
        .run = run_command};
}

}  // namespace miscue
