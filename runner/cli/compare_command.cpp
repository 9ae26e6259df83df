#include <charconv>
#include <cmath>
#include <optional>

#include <fmt/core.h>

#include "base/support/error.hpp"
#include "base/support/files.hpp"
#include "reports/page/pages.hpp"
#include "reports/upgrade/comparison_text.hpp"
#include "runner/cli/colour.hpp"
#include "runner/cli/commands.hpp"
#include "runner/cli/decision_code.hpp"
#include "runner/history/history.hpp"
#include "runner/stored/stored_run.hpp"
#include "runner/upgrade/baseline.hpp"
#include "runner/upgrade/pairing.hpp"

namespace miscue {
namespace {

// `--toolkit` and `--out` are no settings here: what `miscue.toml` says of them is meant for runs.
struct CompareRequest {
    Words runs;
    Words toolkits;
    std::string out;
    Words accept;
    std::string most_growth;
    bool as_json = false;
};

constexpr const char* compare_usage =
    "write `miscue compare OLD NEW`, or `miscue compare DIR --toolkit OLD --toolkit NEW`";

/// `DIR` or `DIR:TOOLKIT`. A folder's own name may have a colon.
Side compare_side(const std::string& text) {
    const std::size_t colon = text.rfind(':');
    std::error_code ignored;
    if (colon == std::string::npos || fs::exists(text, ignored) ||
        !fs::exists(text.substr(0, colon), ignored)) {
        return {.name = text};
    }
    return {.toolkit = text.substr(colon + 1), .name = text.substr(0, colon)};
}

std::pair<Side, Side> compare_sides(const CompareRequest& request) {
    if (request.runs.empty() || request.runs.size() > 2 || request.toolkits.size() > 2) {
        throw UsageError("a comparison has two sides", compare_usage);
    }
    Side old_side = compare_side(request.runs.front());
    Side new_side = compare_side(request.runs.back());
    if (!request.toolkits.empty()) {
        if (!old_side.toolkit.empty() || !new_side.toolkit.empty()) {
            throw UsageError("toolkits are named both after a colon and by `--toolkit`",
                             compare_usage);
        }
        old_side.toolkit = request.toolkits.front();
        new_side.toolkit = request.toolkits.back();
    }
    if (request.runs.size() == 1 && !old_side.toolkit.empty() && request.toolkits.size() < 2) {
        throw UsageError("only one side was named", compare_usage);
    }
    return {old_side, new_side};
}

std::optional<double> compare_growth_limit(std::string_view text) {
    if (text.empty()) return std::nullopt;
    const char* end = text.data() + text.size() - (text.ends_with('%') ? 1 : 0);
    double percent = 0;
    const auto [stop, error] = std::from_chars(std::to_address(text.begin()), end, percent);
    if (stop != end || error != std::errc() || !std::isfinite(percent) || percent < 0) {
        throw UsageError(fmt::format("`--max-growth` takes a percentage, not `{}`", text));
    }
    return percent;
}

Comparison compare_and_accept(const Side& old_side, const Side& new_side, const fs::path& baseline,
                              const CompareRequest& request) {
    const std::optional<double> limit = compare_growth_limit(request.most_growth);
    if (!request.accept.empty()) {
        if (baseline.empty()) {
            throw UsageError("`--accept` has no file to write to", "name one with `--baseline`");
        }
        if (trim(request.accept.back()).empty()) throw UsageError("`--accept` needs a reason");
        const Comparison so_far =
            compare_runs(old_side, new_side, fs::exists(baseline) ? baseline : "");
        const std::size_t count = accept_findings(baseline, so_far, request.accept.back());
        fmt::print(stderr, "accepted {} in `{}`\n", count_of(count, "finding"),
                   printable(baseline.string()));
    }
    return compare_runs(old_side, new_side, baseline, limit);
}

void compare_write_files(const fs::path& out, const RunRecord& run, const Comparison& comparison,
                         const fs::path& history) {
    std::optional<Trend> trend;
    if (!history.empty()) trend = trend_up_to(history, run);
    write_pages(out, run, group_findings(run.results), &comparison, trend ? &*trend : nullptr);
    write_file_atomically(out / "comparison.json", comparison_json(comparison));
}

ExitCode compare_command(const Settings& settings, const CompareRequest& request) {
    auto [old_side, new_side] = compare_sides(request);
    const RunRecord old_run = read_run_or_results(old_side.name);
    std::error_code ignored;
    std::optional<RunRecord> other_run;
    if (!fs::equivalent(old_side.name, new_side.name, ignored))
        other_run = read_run_or_results(new_side.name);
    old_side.run = &old_run;
    new_side.run = other_run ? &*other_run : &old_run;
    if (request.runs.size() == 1 && request.toolkits.empty()) {
        const Words toolkits = upgrade::toolkits_in(old_run);
        if (toolkits.size() != 2) {
            throw UsageError(
                fmt::format("`{}` has {}, not two: {}", old_side.name,
                            count_of(toolkits.size(), "toolkit"), join(toolkits, ", ")),
                compare_usage);
        }
        old_side.toolkit = toolkits[0];
        new_side.toolkit = toolkits[1];
        // A scan or a night names the toolkit in use first, though it may be the newer.
        if ((old_run.kind == "scan" || old_run.kind == "nightly") && !old_run.toolkits.empty() &&
            old_run.toolkits[0].name == toolkits[1]) {
            std::swap(old_side.toolkit, new_side.toolkit);
        }
    }

    Comparison comparison = compare_and_accept(old_side, new_side, settings.baseline, request);
    for (const Side& side : {old_side, new_side}) {
        if (is_unfinished_run(side.name)) add_once(comparison.notes, side.run->warnings.at(0));
    }
    if (!request.out.empty())
        compare_write_files(request.out, *new_side.run, comparison, settings.history);
    print_in_colour(stdout,
                    request.as_json ? comparison_json(comparison) : comparison_text(comparison));
    return exit_code_of(comparison.decision);
}

}  // namespace

Subcommand compare_subcommand() {
    const auto request = std::make_shared<CompareRequest>();
    return {
        .name = "compare",
        .summary =
            "Say what is new, fixed or no longer tested between two runs or toolkits: go or no-go",
        .examples =
            "  miscue compare last-night tonight --baseline miscue-baseline.toml\n"
            "  miscue compare miscue-out --toolkit 12.8 --toolkit 12.9 --out pages\n"
            "  miscue compare old:12.8 new:13.0 --json\n"
            "  miscue compare old new --baseline miscue-baseline.toml --accept 'reported to "
            "NVIDIA'",
        .setting_keys = {"baseline", "history"},
        .options = {{"runs", "OLD NEW", "Folders of results, each as DIR or DIR:TOOLKIT",
                     &request->runs},
                    {"--toolkit", "VERSION", "The old toolkit, and again for the new",
                     &request->toolkits},
                    {"--accept", "REASON", "First add the findings that block to the baseline",
                     &request->accept},
                    {"--max-growth", "PERCENT", "No-go if a scan's measure grew by more",
                     &request->most_growth},
                    {"--out", "DIR", "Write report.html, summary.md and comparison.json there",
                     &request->out},
                    {"--json", "", "Print the comparison as one JSON object", &request->as_json}},
        .run = [request](const Settings& settings) { return compare_command(settings, *request); }};
}

}  // namespace miscue
