#include <memory>
#include <optional>

#include <fmt/core.h>

#include "base/support/error.hpp"
#include "base/support/files.hpp"
#include "reports/page/pages.hpp"
#include "runner/cli/commands.hpp"
#include "runner/cli/messages.hpp"
#include "runner/history/history.hpp"
#include "runner/scan/decision.hpp"
#include "runner/stored/stored_run.hpp"
#include "runner/upgrade/compare_runs.hpp"

namespace miscue {
namespace {

constexpr std::uint64_t report_any_growth = UINT64_MAX;

struct ReportRequest {
    std::string folder;
    std::string against;
    Words toolkits;
    std::uint64_t most_growth = report_any_growth;
    std::string out;
};

void check_report_request(const ReportRequest& request) {
    if (request.folder.empty()) {
        throw UsageError("no run was named", "give its folder, as in `miscue report miscue-out`");
    }
    if (request.toolkits.size() > 2 || (request.toolkits.size() == 1 && request.against.empty())) {
        throw UsageError(
            fmt::format("a comparison takes two toolkits, not {}", request.toolkits.size()),
            "give `--toolkit OLD --toolkit NEW`");
    }
}

/// Nothing if none was asked for.
std::optional<Comparison> report_comparison(const ReportRequest& request, const Settings& settings,
                                            const RunRecord& run, const RunRecord* old_run) {
    std::optional<double> most_growth;
    if (request.most_growth != report_any_growth)
        most_growth = static_cast<double>(request.most_growth);
    if (old_run == nullptr && request.toolkits.empty()) {
        if (run.kind == "nightly" && run.toolkits.size() == 2) {
            return compare_runs({&run, run.toolkits[0].name, request.folder},
                                {&run, run.toolkits[1].name, request.folder}, settings.baseline,
                                most_growth);
        }
        if (run.kind != "scan" || run.toolkits.empty()) return std::nullopt;
        const ScanDecision decided = decide_scan(run, settings.baseline, most_growth);
        const Comparison* deciding = decided.deciding();
        return deciding != nullptr ? std::optional(*deciding) : std::nullopt;
    }
    const Words toolkits = request.toolkits.empty() ? Words(1) : request.toolkits;
    return compare_runs({.run = old_run != nullptr ? old_run : &run,
                         .toolkit = toolkits.front(),
                         .name = old_run != nullptr ? request.against : request.folder},
                        {.run = &run, .toolkit = toolkits.back(), .name = request.folder},
                        settings.baseline, most_growth);
}

ExitCode report_command(const Settings& settings, const ReportRequest& request) {
    check_report_request(request);
    const RunRecord run = read_run_or_results(request.folder);
    std::optional<RunRecord> old_run;
    if (!request.against.empty()) old_run = read_run_or_results(request.against);
    const auto comparison =
        report_comparison(request, settings, run, old_run ? &*old_run : nullptr);
    if (!comparison && !settings.baseline.empty()) {
        print_warning("the baseline is not used, since nothing is compared");
    }
    std::optional<Trend> trend;
    if (!settings.history.empty()) trend = trend_up_to(settings.history, run);

    const fs::path out = request.out.empty() ? request.folder : request.out;
    write_pages(out, run, group_findings(run.results), comparison ? &*comparison : nullptr,
                trend ? &*trend : nullptr);
    fmt::print("page: {}\nsummary: {}\n", printable((out / page_file).string()),
               printable((out / summary_file).string()));
    return ExitCode::nothing_wrong;
}

}  // namespace

Subcommand report_subcommand() {
    const auto request = std::make_shared<ReportRequest>();
    return {
        .name = "report",
        .summary = "Write report.html and summary.md again from a stored run",
        .examples =
            "  miscue report miscue-out\n"
            "  miscue report tonight --against last-night --history runs.db\n"
            "  miscue report miscue-out --toolkit 12.9 --toolkit 13.0 --out site",
        .setting_keys = {"baseline", "history"},
        .options = {{"folder", "DIR", "What a run, scan or merge wrote", &request->folder},
                    {"--against", "OLD_DIR", "An earlier run to compare it with",
                     &request->against},
                    {"--toolkit", "VERSION", "The old toolkit of the results, then the new one",
                     &request->toolkits},
                    {"--max-growth", "PERCENT", "No-go if a scan's measure grew by more",
                     &request->most_growth},
                    {"--out", "DIR", "Where the two files go; the run's folder by default",
                     &request->out}},
        .run = [request](const Settings& settings) { return report_command(settings, *request); }};
}

}  // namespace miscue
