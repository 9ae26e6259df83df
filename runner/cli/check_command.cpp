#include <fmt/core.h>

#include "reports/answer_text.hpp"
#include "reports/json_reports.hpp"
#include "reports/progress.hpp"
#include "runner/check/check.hpp"
#include "runner/cli/colour.hpp"
#include "runner/cli/commands.hpp"
#include "runner/cli/program_bench.hpp"

namespace miscue {
namespace {

struct CheckRequest : ProgramRequest {
    Seconds time_limit{40};
    bool as_json = false;
};

/// The answer for the first arch that has something wrong; else for the first.
Answer check_archs(const ProgramBench& bench, const Settings& settings,
                   const CheckRequest& request) {
    StepLine progress;
    const CheckOptions options{
        .controls = bench.controls,
        .machine = bench.machine(),
        .time_limit = request.time_limit,
        .on_progress = [&](const std::string& step) { progress.show(step); }};
    std::optional<Answer> first;
    Words clean_archs;
    for (const Arch arch : bench.archs) {
        ProgramBuilder builder(bench.program, bench.toolkit, arch, settings.run.jobs,
                               settings.run.build_time_limit);
        Answer answer = check_program(builder, options).answer;
        if (answer.blame != Blame::none) {
            answer.evidence.push_back(
                fmt::format("built by nvcc {} for {}", bench.toolkit.version, arch.name()));
            return answer;
        }
        clean_archs.push_back(arch.name());
        if (!first) first = std::move(answer);
    }
    first->covered.insert(
        first->covered.begin(),
        fmt::format("nvcc {} for {}", bench.toolkit.version, join(clean_archs, ", ")));
    return *first;
}

ExitCode check_command(const Settings& settings, const CheckRequest& request) {
    const ProgramBench bench(settings, request);
    const Answer answer = check_archs(bench, settings, request);
    print_in_colour(stdout, request.as_json ? answer_json(answer) : answer_text(answer));
    if (answer.blame == Blame::undecided) return ExitCode::could_not_run;
    if (answer.blame != Blame::none) return ExitCode::something_wrong;
    const bool settled_for_less =
        settings.required_engine > answer.engine && answer.engine != EngineKind::none;
    return settled_for_less ? ExitCode::could_not_run : ExitCode::nothing_wrong;
}

}  // namespace

Subcommand check_subcommand() {
    const auto request = std::make_shared<CheckRequest>();
    return {
        .name = "check",
        .summary =
            "Say whether a program's fault is its own or nvcc's, where it is, and what to do",
        .examples =
            "  miscue check app.cu -- -O3 -arch=sm_90\n"
            "  miscue check main.cpp kernels.cu --arg 1000 --stdin input.txt --json -- -Iinclude\n"
            "  miscue check crashes.cu --toolkit 12.9 --toolkit 13.0 -- -std=c++20 -c",
        .setting_keys = {"toolkits", "archs", "engine", "require-engine", "jobs", "build-timeout",
                         "launch-timeout", "cache-dir"},
        .options = request->options_with(
            {{"--time", "SECONDS", "The limit for one run of the program; 40 by default",
              &request->time_limit},
             {"--json", "", "Print the answer as one JSON object", &request->as_json}}),
        .after_separator = &request->nvcc_flags,
        .run = [request](const Settings& settings) { return check_command(settings, *request); }};
}

}  // namespace miscue
