#include <algorithm>
#include <cstdio>
#include <memory>

#include <fmt/core.h>

#include "base/support/error.hpp"
#include "base/support/files.hpp"
#include "reports/output_folder.hpp"
#include "reports/page/pages.hpp"
#include "reports/progress.hpp"
#include "runner/cli/commands.hpp"
#include "runner/cli/decision_code.hpp"
#include "runner/cli/messages.hpp"
#include "runner/cli/workspace.hpp"
#include "runner/history/history.hpp"
#include "runner/matrix/version.hpp"
#include "runner/scan/scan.hpp"
#include "runner/scan/scan_text.hpp"
#include "runner/upgrade/baseline.hpp"

namespace miscue {
namespace {

constexpr std::uint64_t any_growth = UINT64_MAX;

struct ScanFlags {
    std::string project;
    Words excludes;
    std::uint64_t most_growth = any_growth;
    bool json = false;
};

/// In the order in which they were named; else the oldest first.
FoundToolkits scan_toolkits(const Settings& settings) {
    FoundToolkits found = find_toolkits(settings.toolkits);
    require_toolkit(found);
    if (settings.toolkits.empty()) {
        std::ranges::sort(found.toolkits, version_precedes, &Toolkit::version);
    } else if (found.toolkits.size() < settings.toolkits.size()) {
        found.problems.emplace_back("it has the same tools as another that was named");
    }
    return found;
}

ScanPlan scan_plan_of(const ScanFlags& flags, const Settings& settings) {
    if (flags.project.empty()) {
        throw UsageError("no project was given",
                         "name its `compile_commands.json`, or the build folder that holds it");
    }
    const FoundToolkits found = scan_toolkits(settings);
    ScanRequest request{.project = flags.project,
                        .toolkits = found.toolkits,
                        .filters = settings.filters,
                        .excludes = flags.excludes,
                        .shard = settings.shard,
                        .jobs = settings.run.jobs,
                        .program = fs::read_symlink(running_program)};
    // Its own folder, so that it does not replace the results that it came from.
    const fs::path out = settings.out.filename() == "rerun" ? settings.out : settings.out / "rerun";
    request.rerun_flags = {"--out", out};
    if (std::ranges::count(settings.repeated_flags, "--build-timeout") > 0) {
        request.time_limit = settings.run.build_time_limit;
        request.rerun_flags.push_back(
            fmt::format("--build-timeout={}", request.time_limit.count()));
    }
    ScanPlan plan = plan_scan(std::move(request));
    for (const std::string& problem : found.problems) {
        plan.run.warnings.push_back(fmt::format("a toolkit was left out: {}", problem));
    }
    return plan;
}

void print_scan_heading(const ScanPlan& plan, const Settings& settings) {
    Words toolkits;
    for (const ToolkitRecord& toolkit : plan.run.toolkits) toolkits.push_back(toolkit.name);
    const auto [index, count] = settings.shard;
    fmt::print("{} x nvcc {}{}\nresults: {}\n\n", count_of(plan.files.size(), "CUDA file"),
               join(toolkits, " "), count > 1 ? fmt::format(", shard {}/{}", index, count) : "",
               printable(settings.out.native()));
    std::fflush(stdout);
}

ExitCode scan_command(const ScanFlags& flags, const Settings& settings) {
    // A fault in these files must not wait for the builds.
    Baseline::read(settings.baseline);
    if (!settings.history.empty()) check_history(settings.history);
    const ScanPlan plan = scan_plan_of(flags, settings);
    OutputFolder out(settings.out);
    if (!flags.json) print_scan_heading(plan, settings);
    const RunRecord run = [&] {
        ProgressLine progress(plan.run.planned_cells);
        return run_scan(plan, [&](const Result& result) {
            out.add(result);
            progress.add(result);
        });
    }();

    const std::vector<Finding> findings = group_findings(run.results);
    std::optional<double> most_growth;
    if (flags.most_growth != any_growth) most_growth = static_cast<double>(flags.most_growth);
    const ScanDecision decided = decide_scan(run, settings.baseline, most_growth);
    out.finish(run, findings, decided.deciding());
    for (const std::string& warning : run.warnings) print_warning(warning);
    fmt::print("{}", (flags.json ? scan_json : scan_text)(run, findings, decided));
    // The runs of shards are recorded when they are merged.
    if (!settings.history.empty() && settings.shard.count == 1) {
        record_run(settings.history, run);
        const Trend trend = trend_up_to(settings.history, run);
        write_pages(settings.out, run, findings, decided.deciding(), &trend);
    }
    return decided.is_clean_shard ? ExitCode::nothing_wrong : exit_code_of(decided.decision);
}

}  // namespace

Subcommand scan_subcommand() {
    const auto flags = std::make_shared<ScanFlags>();
    return {.name = "scan",
            .summary = "Rebuild a project's CUDA files with each toolkit, and say go or no-go",
            .examples =
                "  miscue scan build --toolkit 12.8 --toolkit 13.0\n"
                "  miscue scan compile_commands.json --toolkit latest --filter 'src/*'\n\n"
                "The first toolkit is the one in use. Here `--build-timeout` is 1200 by default.",
            .setting_keys = {"toolkits", "filters", "shard", "baseline", "history", "jobs",
                             "build-timeout", "out"},
            .options = {{"project", "FILE|DIR",
                         "compile_commands.json, or the folder that holds it", &flags->project},
                        {"--exclude", "GLOB", "Leave out these cases, paths or targets; repeatable",
                         &flags->excludes},
                        {"--max-growth", "PERCENT", "No-go if a measure grew by more",
                         &flags->most_growth},
                        {"--json", "", "Print one JSON object", &flags->json}},
            .run = [flags](const Settings& settings) { return scan_command(*flags, settings); }};
}

}  // namespace miscue
