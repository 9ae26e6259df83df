#include <algorithm>
#include <cstdio>
#include <optional>

#include <fmt/core.h>

#include "base/support/error.hpp"
#include "reports/page/pages.hpp"
#include "reports/summary.hpp"
#include "runner/cli/commands.hpp"
#include "runner/cli/decision_code.hpp"
#include "runner/cli/messages.hpp"
#include "runner/history/history.hpp"
#include "runner/scan/scan_text.hpp"
#include "runner/stored/merge.hpp"
#include "runner/upgrade/baseline.hpp"

namespace miscue {
namespace {

constexpr std::uint64_t merge_any_growth = UINT64_MAX;

struct MergeRequest {
    Words folders;
    std::uint64_t most_growth = merge_any_growth;
};

ExitCode merge_command(const Settings& settings, const MergeRequest& request) {
    const Words& folders = request.folders;
    if (folders.empty()) {
        throw UsageError("no shard was named", "write `miscue merge DIR... --out DIR`");
    }
    Baseline::read(settings.baseline);
    if (!settings.history.empty()) check_history(settings.history);
    const auto [run, problems] = merge_runs({folders.begin(), folders.end()}, settings.out);
    const std::vector<Finding> findings = group_findings(run.results);
    std::optional<ScanDecision> scan;
    std::optional<double> most_growth;
    if (request.most_growth != merge_any_growth)
        most_growth = static_cast<double>(request.most_growth);
    if (run.kind == "scan") scan = decide_scan(run, settings.baseline, most_growth);
    std::optional<Trend> trend;
    if (!settings.history.empty() && problems.empty()) {
        record_run(settings.history, run);
        trend = trend_up_to(settings.history, run);
    }
    if (scan || trend) {
        write_pages(settings.out, run, findings, scan ? scan->deciding() : nullptr,
                    trend ? &*trend : nullptr);
    }
    const std::string place = fmt::format("results: {}\n", printable(settings.out.string()));
    fmt::print("{}", scan ? place + scan_text(run, findings, *scan)
                          : format_summary(run, findings) + place);
    for (const std::string& warning : run.warnings) {
        if (std::ranges::count(problems, warning) > 0) continue;
        print_warning(warning);
    }

    if (!problems.empty()) {
        throw SetupError(join(problems, "; "),
                         "run what is lacking, and merge all the shards again");
    }
    if (scan) return exit_code_of(scan->decision);
    if (!findings.empty()) return ExitCode::something_wrong;
    const bool has_setup_error = std::ranges::any_of(run.results, &Result::setup_error);
    return has_setup_error || nothing_ran(run.results) ? ExitCode::could_not_run
                                                       : ExitCode::nothing_wrong;
}

}  // namespace

Subcommand merge_subcommand() {
    const auto request = std::make_shared<MergeRequest>();
    return {
        .name = "merge",
        .summary = "Join the results of shards into those of one run",
        .examples = "  miscue merge shard-1 shard-2 shard-3 --out whole",
        .setting_keys = {"out", "baseline", "history"},
        .options = {{"shards", "DIR...", "The folders that the shards wrote", &request->folders},
                    {"--max-growth", "PERCENT", "No-go if a scan's measure grew by more",
                     &request->most_growth}},
        .run = [request](const Settings& settings) { return merge_command(settings, *request); }};
}

}  // namespace miscue
