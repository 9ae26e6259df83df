#include <algorithm>
#include <cstdio>
#include <memory>

#include <fmt/core.h>

#include "base/support/error.hpp"
#include "base/support/files.hpp"
#include "base/support/installation.hpp"
#include "reports/output_folder.hpp"
#include "reports/progress.hpp"
#include "reports/upgrade/comparison_text.hpp"
#include "runner/cli/colour.hpp"
#include "runner/cli/commands.hpp"
#include "runner/cli/installing.hpp"
#include "runner/cli/messages.hpp"
#include "runner/cli/night.hpp"
#include "runner/cli/run_session.hpp"
#include "runner/config/selected_cases.hpp"
#include "runner/history/history.hpp"
#include "runner/install/driver_fit.hpp"
#include "runner/matrix/version.hpp"
#include "runner/scan/decision.hpp"
#include "runner/scan/scan.hpp"
#include "runner/upgrade/baseline.hpp"
#include "runner/upgrade/compare_runs.hpp"

namespace miscue {
namespace {

constexpr std::uint64_t nightly_any_growth = UINT64_MAX;

struct NightlyRequest {
    std::string old_toolkit;
    std::string new_toolkit;
    Words cases;
    Words also;
    bool no_suite = false;
    std::string project;
    Words excludes;
    std::uint64_t most_growth = nightly_any_growth;
};

/// For the user's cases, or for the suite if there are no `paths`.
Settings nightly_settings_for(Settings settings, const Words& paths) {
    settings.shard = {};
    settings.history.clear();  // The night is recorded whole.
    settings.paths = paths;
    if (!paths.empty()) {
        settings.filters.clear();
        settings.only = "all";
    }
    return settings;
}

class NightlyCheck {
public:
    NightlyCheck(const Settings& settings, const NightlyRequest& request)
        : settings_(settings),
          request_(request),
          night_(request.old_toolkit, request.new_toolkit) {}

    const Night& perform() {
        attempt("set-up", [&] { provide_toolkits(); });
        if (toolkits_.size() == 1) {
            night_.decide_for_one_toolkit();
            return night_;
        }
        if (toolkits_.size() == 2) {
            if (!request_.project.empty()) attempt("scan", [&] { scan(); });
            if (!request_.cases.empty()) attempt("cases", [&] { run("cases", request_.cases); });
            if (!request_.no_suite) attempt("suite", [&] { run("suite", {}); });
        }
        night_.decide();
        return night_;
    }

private:
    /// Trouble in one part does not cost the night what the others find.
    template <typename Body>
    void attempt(const char* part, Body body) {
        try {
            body();
        } catch (const SetupError& error) {
            note_problem(part, error);
        }
        throw_if_interrupted();
    }

    void note_problem(const std::string& part, const Error& error) {
        print_error(error);
        Words lines;
        for (const std::string_view line : split(error.what(), '\n')) {
            const bool is_tool_output = line.starts_with("    ");
            if (!is_tool_output) lines.emplace_back(trim(line));
        }
        night_.add_problem(fmt::format("{}: {}", part, join(lines, "; ")));
    }

    void provide_toolkits() {
        Installer installer = talking_installer();
        Words names{request_.old_toolkit, request_.new_toolkit};
        for (std::string& name : names) {
            const bool is_version = name == "latest" || is_version_number(name);
            if (is_version && !is_program(fs::path(name) / "bin/nvcc"))
                name = installer.provide(name);
        }
        std::vector<Toolkit> found = find_toolkits(names).toolkits;
        night_.name_toolkits(found.front().name, found.back().name);
        const int driver = driver_cuda_version(settings_);
        for (const Toolkit& toolkit : found) {
            installer.provide_host_compiler(toolkit.nvcc);
            const std::string warning = driver_warning(toolkit.version, driver);
            if (!warning.empty()) print_warning(warning);
        }
        toolkits_ = std::move(found);
    }

    void scan() {
        ScanRequest wanted{.project = request_.project,
                           .toolkits = toolkits_,
                           .excludes = request_.excludes,
                           .jobs = settings_.run.jobs,
                           .program = fs::read_symlink(running_program),
                           .rerun_flags = {"--out", settings_.out / "rerun"}};
        if (std::ranges::count(settings_.repeated_flags, "--build-timeout") > 0) {
            wanted.time_limit = settings_.run.build_time_limit;
            wanted.rerun_flags.push_back(
                fmt::format("--build-timeout={}", wanted.time_limit.count()));
        }
        const ScanPlan plan = plan_scan(std::move(wanted));
        fmt::print("== scan\n{} x nvcc {} {}\n\n", count_of(plan.files.size(), "CUDA file"),
                   toolkits_[0].name, toolkits_[1].name);
        std::fflush(stdout);
        ProgressLine progress(plan.run.planned_cells);
        const RunRecord& scanned =
            night_.add_run(run_scan(plan, [&](const Result& cell) { progress.add(cell); }));
        for (const std::string& warning : scanned.warnings) print_warning(warning);
        std::optional<double> most_growth;
        if (request_.most_growth != nightly_any_growth)
            most_growth = static_cast<double>(request_.most_growth);
        night_.add_comparison(
            "scan", decide_scan(scanned, settings_.baseline, most_growth).comparisons.at(0));
    }

    void run(const std::string& part, const Words& paths) {
        Settings own = nightly_settings_for(settings_, paths);
        own.toolkits = {toolkits_[0].nvcc, toolkits_[1].nvcc};
        own.out /= part;
        fmt::print("== {}\n", part);
        FinishedRun finished = perform_run(own, {.also = paths.empty() ? request_.also : Words()});
        fmt::print("\n");
        const RunRecord& record = night_.add_run(std::move(finished.run));
        const auto side = [&](const Toolkit& toolkit) {
            return Side{&record, toolkit.name, toolkit.name};
        };
        night_.add_comparison(
            part, compare_runs(side(toolkits_[0]), side(toolkits_[1]), settings_.baseline));
        try {
            if (finished.problem) std::rethrow_exception(finished.problem);
        } catch (const Error& error) {
            note_problem(part, error);
        }
    }

    const Settings& settings_;
    const NightlyRequest& request_;
    std::vector<Toolkit> toolkits_;  ///< The old, then the new unless it is the same.
    Night night_;
};

/// So that a mistake shows before the downloads and the builds.
void nightly_check_input(const Settings& settings, const NightlyRequest& request) {
    if (request.new_toolkit.empty()) {
        throw UsageError(
            "two toolkits are needed",
            "name the one in use and the one to try, as in `miscue nightly 12.9 latest`");
    }
    if (request.no_suite && request.cases.empty() && request.project.empty()) {
        throw UsageError("`--no-suite` leaves nothing to test",
                         "add `--scan` or cases of your own");
    }
    if (request.project.empty() &&
        (!request.excludes.empty() || request.most_growth != nightly_any_growth)) {
        throw UsageError("`--exclude` and `--max-growth` need `--scan`");
    }
    if (!request.project.empty() && !fs::exists(request.project)) {
        throw UsageError(fmt::format("there is no `{}` to scan", request.project),
                         "configure the project with `-DCMAKE_EXPORT_COMPILE_COMMANDS=ON`");
    }
    if (!request.cases.empty()) {
        const SelectedCases checked(nightly_settings_for(settings, request.cases));
    }
    Baseline::read(settings.baseline);
}

ExitCode nightly_command(const Settings& settings, const NightlyRequest& request) {
    // First, so that last night's answer is never taken for that of a night that failed to start.
    std::optional<OutputFolder> out;
    if (!request.new_toolkit.empty()) {
        out.emplace(settings.out);
        fs::remove(settings.out / "comparison.json");
    }
    nightly_check_input(settings, request);
    const fs::path history = settings.history.empty() ? default_history() : settings.history;
    check_history(history);

    NightlyCheck check(settings, request);
    const Night& night = check.perform();
    const RunRecord& record = night.record();
    std::optional<Trend> trend;
    try {
        if (!record.results.empty()) {
            record_run(history, record);
            trend = trend_up_to(history, record);
        }
    } catch (const Error& error) {
        print_warning(fmt::format("this night is not in the history: {}", error.what()));
    }
    for (const Result& cell : record.results) out->add(cell);
    out->finish(record, group_findings(record.results), &night.comparison(),
                trend ? &*trend : nullptr);
    write_file_atomically(settings.out / "comparison.json", comparison_json(night.comparison()));

    fmt::print("== comparison\nreport: {}\n\n", printable((settings.out / "report.html").native()));
    print_in_colour(stdout, comparison_text(night.comparison()));
    const Decision decision = night.comparison().decision;
    if (decision == Decision::undecided) return ExitCode::could_not_run;
    return decision == Decision::go ? ExitCode::nothing_wrong : ExitCode::something_wrong;
}

}  // namespace

Subcommand nightly_subcommand() {
    const auto request = std::make_shared<NightlyRequest>();
    return {
        .name = "nightly",
        .summary = "Install, scan, run and compare two toolkits, and end with go or no-go",
        .examples =
            "  miscue nightly 12.9 latest\n"
            "  miscue nightly 12.8 13.0 tests/ --scan build --baseline miscue-baseline.toml\n\n"
            "`--filter`, `--only` and `--also` select from the suite alone.",
        .setting_keys = {"suite", "filters", "only", "profiles", "archs", "engine",
                         "require-engine", "checkers", "baseline", "history", "jobs",
                         "build-timeout", "launch-timeout", "cache-dir", "cache-size", "out"},
        .options = {{"old", "OLD", "The toolkit in use: a version, root folder or nvcc path",
                     &request->old_toolkit},
                    {"new", "NEW", "The toolkit to try; also `latest`", &request->new_toolkit},
                    {"cases", "FILE|DIR...", "Your own cases, besides the suite", &request->cases},
                    {"--scan", "FILE|DIR", "Also rebuild this compile_commands.json",
                     &request->project},
                    {"--exclude", "GLOB", "Leave these out of the scan; repeatable",
                     &request->excludes},
                    {"--max-growth", "PERCENT", "No-go if a measure of the scan grew by more",
                     &request->most_growth},
                    {"--no-suite", "", "Run none of the shipped cases", &request->no_suite},
                    also_option(request->also)},
        .run = [request](const Settings& settings) { return nightly_command(settings, *request); }};
}

}  // namespace miscue
