#include <cstdio>
#include <cstdlib>
#include <memory>
#include <optional>

#include <fmt/core.h>

#include "base/support/error.hpp"
#include "reports/output_folder.hpp"
#include "reports/page/pages.hpp"
#include "reports/summary.hpp"
#include "runner/cli/commands.hpp"
#include "runner/cli/decision_code.hpp"
#include "runner/cli/messages.hpp"
#include "runner/history/history.hpp"
#include "runner/scan/decision.hpp"
#include "runner/scan/scan_text.hpp"
#include "runner/stored/merge.hpp"
#include "runner/submit/shard_command.hpp"
#include "runner/submit/submit.hpp"

namespace miscue {
namespace {

struct SubmitFlags {
    Words command;
    std::uint64_t shards = 0;
    std::uint64_t retries = 2;
    Words sbatch_options;
    bool fresh = false;
};

SubmitRequest submit_request_of(const SubmitFlags& flags, const Settings& settings) {
    constexpr unsigned most_shards = 100000;
    constexpr unsigned most_retries = 100;
    if (flags.shards == 0 || flags.shards > most_shards) {
        throw UsageError(fmt::format("`--shards` must be a number from 1 to {}", most_shards),
                         "write `miscue submit --shards N --out DIR -- run ARGS...`");
    }
    if (flags.retries > most_retries) {
        throw UsageError(fmt::format("`--retries` must be at most {}", most_retries));
    }
    return {.command = flags.command,
            .shard_count = static_cast<unsigned>(flags.shards),
            .retries = static_cast<unsigned>(flags.retries),
            .sbatch_options = flags.sbatch_options,
            .folder = settings.out / "shards",
            .starts_over = flags.fresh,
            // An earlier run's reports must not pass for this one's.
            .on_accepted = [&] { const OutputFolder emptied(settings.out); },
            .on_event =
                [](const std::string& event) {
                    fmt::print("{}\n", printable(event));
                    std::fflush(stdout);
                }};
}

/// A setting that the submitted command gives wins over `miscue.toml`.
fs::path submitted_path(const Words& command, const std::string& flag, const fs::path& otherwise) {
    const fs::path named = value_of_flag(command, flag);
    return named.empty() ? otherwise : named;
}

ScanDecision decide_submitted_scan(const RunRecord& run, const Words& command,
                                   const Settings& settings) {
    std::optional<double> most_growth;
    if (const std::string percent = value_of_flag(command, "--max-growth"); !percent.empty()) {
        most_growth = std::strtod(percent.c_str(), nullptr);
    }
    return decide_scan(run, submitted_path(command, "--baseline", settings.baseline), most_growth);
}

struct MergedSubmission {
    bool ran_something = false;
    bool is_scan = false;
    Decision decision = Decision::undecided;  ///< Of a scan.
};

MergedSubmission merge_submitted(const SubmittedShards& shards, const Words& command,
                                 const Settings& settings) {
    const auto [run, problems] = merge_runs(shards.results, settings.out);
    const std::vector<Finding> findings = group_findings(run.results);
    const bool is_scan = run.kind == "scan";
    const ScanDecision decided =
        is_scan ? decide_submitted_scan(run, command, settings) : ScanDecision();
    std::optional<Trend> trend;
    const fs::path history = submitted_path(command, "--history", settings.history);
    if (!history.empty() && problems.empty()) {
        record_run(history, run);
        trend = trend_up_to(history, run);
    }
    if (is_scan || trend) {
        write_pages(settings.out, run, findings, decided.deciding(), trend ? &*trend : nullptr);
    }
    fmt::print("\n{}results: {}\n",
               is_scan ? scan_text(run, findings, decided) : format_summary(run, findings),
               printable(settings.out.string()));
    for (const std::string& warning : run.warnings) print_warning(warning);
    return {!nothing_ran(run.results), is_scan, decided.decision};
}

ExitCode submit_command(const SubmitFlags& flags, const Settings& settings) {
    const SubmitRequest request = submit_request_of(flags, settings);
    const fs::path history = submitted_path(flags.command, "--history", settings.history);
    if (!history.empty()) check_history(history);

    const SubmittedShards shards = submit_shards(request);
    const MergedSubmission merged = shards.results.empty()
                                        ? MergedSubmission()
                                        : merge_submitted(shards, flags.command, settings);
    const std::string logs = fmt::format("the logs are in `{}`", request.folder.string());
    if (!shards.missing.empty()) {
        throw SetupError(join(shards.missing, "\n"),
                         logs + "; the same command runs only what is missing");
    }
    if (merged.is_scan) return exit_code_of(merged.decision);
    if (shards.found_something) return ExitCode::something_wrong;
    if (!shards.doubts.empty()) throw SetupError(join(shards.doubts, "\n"), logs);
    if (!merged.ran_something) throw SetupError("no cell was run", logs);
    return ExitCode::nothing_wrong;
}

}  // namespace

Subcommand submit_subcommand() {
    const auto flags = std::make_shared<SubmitFlags>();
    return {
        .name = "submit",
        .summary = "Run the shards of a command as a Slurm job array, and merge them",
        .examples =
            "  miscue submit --shards 8 --sbatch=--gpus=1 --out full -- run --pack full.pack\n"
            "  miscue submit --shards 4 --out night -- fuzz --time 3600",
        .setting_keys = {"out", "history"},
        .options = {{"--shards", "N", "How many tasks share the work", &flags->shards},
                    {"--sbatch", "OPTION", "For sbatch, such as --partition=gpu; repeatable",
                     &flags->sbatch_options},
                    {"--retries", "N", "How often a lost shard is tried again; 2 by default",
                     &flags->retries},
                    {"--fresh", "", "Keep no finished shard of an earlier start", &flags->fresh}},
        .after_separator = &flags->command,
        .run = [flags](const Settings& settings) { return submit_command(*flags, settings); }};
}

}  // namespace miscue
