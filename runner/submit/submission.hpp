#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "runner/submit/slurm.hpp"

namespace miscue {

/// The folder in which the tasks of one command leave their results, with the record
/// (`submission.json`) by which a second start goes on from the first.
class Submission {
public:
    /// Throws `UsageError` if the folder is another's or in use, or its record is damaged or newer.
    explicit Submission(const fs::path& folder);

    /// Removes every shard, and takes the folder for the command with this identity.
    void start_over(std::string new_identity);
    void save() const;

    [[nodiscard]] const fs::path& folder() const { return folder_; }
    [[nodiscard]] fs::path results_of(unsigned shard) const;
    [[nodiscard]] fs::path log_of(unsigned shard) const;

    /// The exit status of the shard's last task, if that came to an end.
    [[nodiscard]] std::optional<int> status_of(unsigned shard) const;
    void forget_status(unsigned shard) const;

    /// Whether the task ended by itself, and left whole results.
    [[nodiscard]] bool has_results(unsigned shard) const;

    std::string identity;
    std::uint64_t seed = 0;      ///< For a `fuzz` that names none, since its shards must agree.
    std::vector<SlurmJob> jobs;  ///< Those that may still be in the queue.

private:
    void load();

    fs::path folder_;
    Descriptor lock_;
};

}  // namespace miscue
