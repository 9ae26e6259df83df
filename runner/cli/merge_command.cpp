#include <algorithm>
#include <cstdio>

#include <fmt/core.h>

#include "base/support/error.hpp"
#include "reports/page/pages.hpp"
#include "reports/summary.hpp"
#include "runner/cli/commands.hpp"
#include "runner/history/history.hpp"
#include "runner/stored/merge.hpp"

namespace miscue {
namespace {

ExitCode merge_command(const Settings& settings, const Words& folders) {
    if (folders.empty()) {
        throw UsageError("no shard was named", "write `miscue merge DIR... --out DIR`");
    }
    if (!settings.history.empty()) check_history(settings.history);
    const auto [run, problems] = merge_runs({folders.begin(), folders.end()}, settings.out);
    const std::vector<Finding> findings = group_findings(run.results);
    if (!settings.history.empty() && problems.empty()) {
        record_run(settings.history, run);
        const Trend trend = trend_up_to(settings.history, run);
        write_pages(settings.out, run, findings, nullptr, &trend);
    }
    fmt::print("{}results: {}\n", format_summary(run, findings), printable(settings.out.string()));
    std::fflush(stdout);
    for (const std::string& warning : run.warnings) {
        if (std::ranges::count(problems, warning) > 0) continue;
        fmt::print(stderr, "warning: {}\n", printable(warning));
    }

    if (!problems.empty()) {
        throw SetupError(join(problems, "; "),
                         "run what is lacking, and merge all the shards again");
    }
    if (!findings.empty()) return ExitCode::something_wrong;
    const bool has_setup_error = std::ranges::any_of(run.results, &Result::setup_error);
    return has_setup_error || nothing_ran(run.results) ? ExitCode::could_not_run
                                                       : ExitCode::nothing_wrong;
}

}  // namespace

Subcommand merge_subcommand() {
    const auto folders = std::make_shared<Words>();
    return {
        .name = "merge",
        .summary = "Join the results of shards into those of one run",
        .examples = "  miscue merge shard-1 shard-2 shard-3 --out whole",
        .setting_keys = {"out", "history"},
        .options = {{"shards", "DIR...", "The folders that the shards wrote", folders.get()}},
        .run = [folders](const Settings& settings) { return merge_command(settings, *folders); }};
}

}  // namespace miscue
