#include <algorithm>

#include <fmt/core.h>

#include "base/support/error.hpp"
#include "reports/progress.hpp"
#include "runner/bisect/bisect.hpp"
#include "runner/cli/commands.hpp"
#include "runner/cli/program_bench.hpp"
#include "runner/matrix/toolkit_search.hpp"

namespace miscue {
namespace {

struct BisectRequest : ProgramRequest {
    Seconds time_limit{40};
    std::uint64_t repeat = 1;
    bool as_json = false;
};

/// The installed toolkits that the search left out because they do not work.
std::vector<bisect::BrokenToolkit> bisect_broken_toolkits(const std::vector<Toolkit>& working) {
    std::vector<bisect::BrokenToolkit> broken;
    for (const std::filesystem::path& nvcc : installed_nvccs()) {
        if (std::ranges::count(working, nvcc, &Toolkit::nvcc) > 0) continue;
        Toolkit toolkit{.nvcc = nvcc};
        try {
            toolkit.name = toolkit.version = nvcc_version(nvcc);
            if (std::ranges::count(working, toolkit.version, &Toolkit::version) > 0) continue;
            inspect_toolkit(nvcc);
        } catch (const Error& error) {
            broken.push_back({toolkit, error.what()});
        }
    }
    return broken;
}

ExitCode bisect_exit_code(const bisect::Bisection& bisection, EngineKind required) {
    const auto is_decided = [](const bisect::Finding& finding) {
        return finding.answer.blame != Blame::undecided || !finding.clear.empty() ||
               !finding.flaky.empty();
    };
    if (std::ranges::any_of(bisection.findings, is_decided)) return ExitCode::something_wrong;
    bool has_pass = false;
    for (const bisect::ToolkitRow& row : bisection.toolkits) {
        if (row.verdict != Verdict::pass) continue;
        if (row.engine != EngineKind::none && row.engine < required) return ExitCode::could_not_run;
        has_pass = true;
    }
    return has_pass && bisection.findings.empty() ? ExitCode::nothing_wrong
                                                  : ExitCode::could_not_run;
}

ExitCode bisect_command(const Settings& settings, const BisectRequest& given) {
    if (given.repeat == 0) throw UsageError("`--repeat` must be 1 or more");
    const ProgramBench bench(settings, given);
    bisect::Request request{.program = bench.program,
                            .archs = bench.archs,
                            .toolkits = bench.controls,
                            .machine = bench.machine(),
                            .jobs = settings.run.jobs,
                            .least_tries = given.repeat,
                            .build_time_limit = settings.run.build_time_limit,
                            .run_time_limit = given.time_limit};
    request.toolkits.insert(request.toolkits.begin(), bench.toolkit);
    if (settings.toolkits.empty()) request.broken = bisect_broken_toolkits(request.toolkits);

    const bisect::Bisection bisection = [&] {
        StepLine progress;
        request.on_progress = [&](const std::string& step) { progress.show(step); };
        return bisect::bisect_program(request);
    }();
    fmt::print("{}", given.as_json ? bisection_json(bisection) : bisection_text(bisection));
    return bisect_exit_code(bisection, settings.required_engine);
}

}  // namespace

Subcommand bisect_subcommand() {
    const auto request = std::make_shared<BisectRequest>();
    return {
        .name = "bisect",
        .summary = "Say which toolkits fail on a program, and give the guard for a workaround",
        .examples =
            "  miscue bisect crashes.cu -- -std=c++20 -c\n"
            "  miscue bisect app.cu --toolkit 12.8 --toolkit 12.9 --arg 1000 --json -- -O3",
        .setting_keys = {"toolkits", "archs", "engine", "require-engine", "jobs", "build-timeout",
                         "launch-timeout", "cache-dir"},
        .options = request->options_with(
            {{"--time", "SECONDS", "The limit for one run of the program; 40 by default",
              &request->time_limit},
             {"--repeat", "N", "Try every toolkit at least N times, to catch a rare failure",
              &request->repeat},
             {"--json", "", "Print the result as one JSON object", &request->as_json}}),
        .after_separator = &request->nvcc_flags,
        .run = [request](const Settings& settings) { return bisect_command(settings, *request); }};
}

}  // namespace miscue
