#include "runner/scan/scan.hpp"

#include <fnmatch.h>

#include <algorithm>
#include <atomic>
#include <deque>
#include <mutex>

#include <fmt/core.h>

#include "base/support/digest.hpp"
#include "base/support/error.hpp"
#include "base/support/files.hpp"
#include "base/support/task_pool.hpp"
#include "runner/scan/database.hpp"
#include "runner/scan/verdicts.hpp"

namespace miscue {
namespace {

bool matches_file(const std::string& pattern, const ProjectFile& file) {
    return std::ranges::any_of(
        Words{file.name, file.path, file.family}, [&](const std::string& name) {
            return pattern == name || ::fnmatch(pattern.c_str(), name.c_str(), 0) == 0;
        });
}

std::vector<ProjectFile> selected_files(const ScanRequest& request, Words& warnings) {
    std::vector<ProjectFile> files = read_project(request.project);
    if (files.empty()) {
        throw SetupError(fmt::format("`{}` has no command that compiles a CUDA file",
                                     printable(request.project.native())),
                         "CMake lists them only for a project whose languages include CUDA");
    }
    const std::string example = files.front().name;
    for (const std::string& filter : request.filters) {
        if (std::ranges::none_of(files,
                                 [&](const auto& file) { return matches_file(filter, file); })) {
            warnings.push_back(fmt::format("no CUDA file matches `{}`", filter));
        }
    }
    std::erase_if(files, [&](const ProjectFile& file) {
        const auto matches = [&](const std::string& glob) { return matches_file(glob, file); };
        return (!request.filters.empty() && std::ranges::none_of(request.filters, matches)) ||
               std::ranges::any_of(request.excludes, matches);
    });
    if (files.empty()) {
        throw SetupError(
            "no CUDA file is selected",
            fmt::format("a filter matches a target, a path, or a case such as `{}`", example));
    }
    return files;
}

/// Takes each file through every toolkit. Whichever build ends last judges them all, since they
/// are each other's controls.
class Scanner {
public:
    Scanner(const ScanPlan& plan, const std::function<void(const Result&)>& on_result)
        : plan_(plan), request_(plan.request), on_result_(on_result), run_(plan.run) {
        for (const Toolkit& toolkit : request_.toolkits) toolkits_.emplace_back(toolkit);
    }

    RunRecord scan() {
        std::deque<Progress> files;
        TaskPool pool({std::max(request_.jobs, 1U)});
        for (const ProjectFile& file : plan_.files) {
            Progress& progress = files.emplace_back(file, toolkits_.size());
            for (std::size_t i = 0; i < toolkits_.size(); ++i) {
                pool.add(0, likely_cost(file), [this, &progress, i] { build(progress, i); });
            }
        }
        try {
            pool.wait();
        } catch (const Interrupted&) {
            run_.warnings.emplace_back("the scan was interrupted");
        }
        return std::move(run_);
    }

private:
    struct Progress {
        Progress(const ProjectFile& scanned, std::size_t toolkits)
            : file(scanned), attempts(toolkits), left(toolkits) {}

        const ProjectFile& file;
        std::vector<ToolkitAttempt> attempts;
        std::atomic<std::size_t> left;
    };

    /// Long builds start first, so that none is left to run alone at the end.
    static double likely_cost(const ProjectFile& file) {
        std::error_code error;
        const std::uintmax_t size = fs::file_size(file.source, error);
        return error ? 0 : static_cast<double>(size * (1 + file.flags.targets.size()));
    }

    [[nodiscard]] std::string rerun_command(const ProjectFile& file, const Toolkit& toolkit) const {
        Words words{request_.program, "scan",      request_.project, "--filter",
                    file.name,        "--toolkit", toolkit.nvcc};
        words.insert(words.end(), request_.rerun_flags.begin(), request_.rerun_flags.end());
        return shell_command(words);
    }

    void build(Progress& progress, std::size_t index) {
        const ProjectFile& file = progress.file;
        ScannedToolkit& toolkit = toolkits_[index];
        progress.attempts[index] = {&toolkit, attempt_build(file, toolkit, request_.time_limit)};
        if (--progress.left > 0) return;
        for (const ToolkitAttempt& own : progress.attempts) {
            record(own.attempt, judge_attempt(file, own, progress.attempts, request_.time_limit,
                                              rerun_command(file, own.toolkit->toolkit())));
        }
        progress.attempts.clear();
    }

    void record(const Attempt& attempt, Result result) {
        const std::scoped_lock lock(mutex_);
        if (!attempt.command.empty()) ++run_.costs.compiles;
        run_.costs.compiler_cpu_seconds["scan"] += attempt.cpu_seconds;
        if (on_result_) on_result_(result);
        run_.results.push_back(std::move(result));
    }

    const ScanPlan& plan_;
    const ScanRequest& request_;
    const std::function<void(const Result&)>& on_result_;
    std::deque<ScannedToolkit> toolkits_;
    std::mutex mutex_;
    RunRecord run_;
};

}  // namespace

ScanPlan plan_scan(ScanRequest request) {
    request.project = find_database(request.project);
    RunRecord run{.kind = "scan", .started = utc_now(), .shard = request.shard};
    std::vector<ProjectFile> all = selected_files(request, run.warnings);

    Key selection("scan/1");
    for (const Toolkit& toolkit : request.toolkits) {
        run.toolkits.push_back({toolkit.name, toolkit.nvcc, toolkit.digest});
        selection.add("toolkit", toolkit.name);
    }
    std::vector<ProjectFile> files;
    for (std::size_t i = 0; i < all.size(); ++i) {
        ProjectFile& file = all[i];
        selection.add("case", file.name).add("profile", file.profile).add("arch", file.arch);
        add_once(run.profiles, file.profile);
        add_once(run.archs, file.arch);
        if (i % request.shard.count + 1 == request.shard.index) files.push_back(std::move(file));
    }
    run.selection = selection.digest();
    run.planned_cells = files.size() * request.toolkits.size();
    return {std::move(request), std::move(files), std::move(run)};
}

RunRecord run_scan(const ScanPlan& plan, const std::function<void(const Result&)>& on_result) {
    const Clock::time_point start = Clock::now();
    RunRecord run = Scanner(plan, on_result).scan();
    run.costs.wall_seconds = Seconds(Clock::now() - start).count();
    run.costs.runner_cpu_seconds = own_usage().cpu_seconds;
    run.costs.runner_peak_kib = own_usage().peak_kib;
    return run;
}

}  // namespace miscue
