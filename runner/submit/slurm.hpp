// Slurm, through sbatch, squeue and scancel alone: not every cluster keeps accounts.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "base/support/files.hpp"
#include "base/support/process.hpp"

namespace miscue {

struct SlurmJob {
    std::string id;
    std::string cluster;  ///< Empty for the default one.
    unsigned offset = 0;  ///< A task runs the shard with its index plus this.
    std::vector<unsigned> shards;
};

struct SlurmTask {
    std::string state;   ///< Such as `RUNNING`.
    std::string reason;  ///< Why it waits.

    [[nodiscard]] bool has_ended() const;
};

class Slurm {
public:
    /// Throws `UsageError` for an option of sbatch that would take over the array, and `SetupError`
    /// if a client is not on PATH.
    explicit Slurm(Words sbatch_options);

    /// Submits `script OFFSET` for the first of these shards, which are in rising order, and for as
    /// many more as the cluster allows in one array. Ctrl-C does not stop it, so that no job goes
    /// unknown. Throws if sbatch refuses.
    SlurmJob submit(const fs::path& script, const std::vector<unsigned>& shards);

    /// By shard; Slurm forgets a task soon after its end. Throws `SetupError` if squeue fails.
    [[nodiscard]] std::map<unsigned, SlurmTask> tasks_of(const SlurmJob& job) const;

    /// Works after Ctrl-C too. False if scancel fails.
    [[nodiscard]] bool cancel(const SlurmJob& job) const;

private:
    [[nodiscard]] Command client(const std::string& name, const Words& arguments) const;

    Words options_;
    std::map<std::string, fs::path> clients_;
    /// Indices stay below this. It shrinks until the cluster's `MaxArraySize` allows it, and 0
    /// stands for a cluster without arrays.
    std::optional<unsigned> array_size_;
};

}  // namespace miscue
