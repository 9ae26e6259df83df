// Rebuilds a project's CUDA files with each toolkit. The project's tree is only ever read.
#pragma once

#include <filesystem>
#include <functional>
#include <vector>

#include "base/results/run_record.hpp"
#include "base/support/interrupt.hpp"
#include "runner/matrix/toolkit.hpp"
#include "runner/scan/project.hpp"

namespace miscue {

/// For one file with all its archs. Real projects have files that take many minutes.
inline constexpr Seconds default_scan_time_limit(1200);

struct ScanRequest {
    std::filesystem::path project;  ///< `compile_commands.json`, or the folder that holds it.
    std::vector<Toolkit> toolkits;  ///< The one in use first.
    Words filters;                  ///< Globs for cases, paths or targets; empty for all.
    Words excludes;
    Shard shard;
    unsigned jobs = 1;
    Seconds time_limit = default_scan_time_limit;
    /// Every failure's command is `program scan PROJECT --filter ... --toolkit ... rerun_flags`.
    std::string program = "miscue";
    Words rerun_flags;
};

struct ScanPlan {
    ScanRequest request;
    std::vector<ProjectFile> files;  ///< This shard's.
    RunRecord run;                   ///< All but the results and the costs.
};

/// Builds nothing. Throws `UsageError` for a bad database, and `SetupError` if the selection is
/// empty. One shard of a selection may be empty.
ScanPlan plan_scan(ScanRequest request);

/// A result for each file and toolkit. `on_result` gets each as soon as it is known, from one
/// thread at a time. After Ctrl-C the record has fewer results than were planned.
RunRecord run_scan(const ScanPlan& plan, const std::function<void(const Result&)>& on_result);

}  // namespace miscue
