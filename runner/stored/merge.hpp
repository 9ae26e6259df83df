// Joins the folders of shards into one that is like a single run's.
#pragma once

#include <filesystem>
#include <vector>

#include "base/results/run_record.hpp"
#include "base/support/text.hpp"

namespace miscue {

struct MergeOutcome {
    RunRecord run;
    /// Shards that are missing, did not finish or were cut short. They are among the run's
    /// warnings too, and the run then has fewer results than planned cells.
    Words problems;
};

/// Writes `out`, and changes no input. Throws `UsageError`, before it writes anything, for a
/// damaged, repeated or foreign shard, and `SetupError` if no shard finished.
MergeOutcome merge_runs(const std::vector<std::filesystem::path>& folders,
                        const std::filesystem::path& out);

}  // namespace miscue
