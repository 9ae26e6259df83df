// Runs the shards of a command as a Slurm job array, until each has results or is given up.
#pragma once

#include <filesystem>
#include <functional>
#include <string>
#include <vector>

#include "base/support/text.hpp"

namespace miscue {

struct SubmitRequest {
    Words command;  ///< Such as `run --suite full`.
    unsigned shard_count = 1;
    unsigned retries = 0;  ///< For each shard.
    Words sbatch_options;
    std::filesystem::path folder;       ///< For the shards. The nodes must see it.
    bool starts_over = false;           ///< Else the finished shards of the same command are kept.
    std::function<void()> on_accepted;  ///< Called once the request has been checked.
    std::function<void(const std::string&)> on_event;
};

struct SubmittedShards {
    std::vector<std::filesystem::path> results;  ///< Of the finished shards.
    Words missing;                               ///< A sentence for each of the others.
    bool found_something = false;                ///< A shard exited with 1.
    Words doubts;                                ///< What each said that exited with 3.
};

/// Throws `UsageError` for a bad request or a shard that exits with 2, `SetupError`, and
/// `Interrupted`. It cancels its jobs then, unless it is Slurm that does not answer.
SubmittedShards submit_shards(const SubmitRequest& request);

}  // namespace miscue
