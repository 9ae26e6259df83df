#pragma once

#include <cstddef>
#include <map>
#include <string>
#include <vector>

#include "base/results/result.hpp"

namespace miscue {

/// Where a run's time and memory went.
struct Costs {
    double wall_seconds = 0;
    std::map<std::string, double> compiler_cpu_seconds;  ///< By build step.
    double runner_cpu_seconds = 0;
    double worker_cpu_seconds = 0;
    long runner_peak_kib = 0;
    long worker_peak_kib = 0;  ///< Summed over the GPUs.
    std::size_t compiles = 0;  ///< Build steps that ran nvcc.
    std::size_t cache_hits = 0;
    std::size_t launches = 0;
};

struct ToolkitRecord {
    std::string name;
    std::string nvcc;
    std::string digest;
};

/// One of `count` parts of a command's work. They count from 1.
struct Shard {
    unsigned index = 1;
    unsigned count = 1;

    bool operator==(const Shard&) const = default;
};

/// Everything that a report is made from.
struct RunRecord {
    std::string kind = "run";  ///< The command that made it: `run`, `scan` or `fuzz`.
    std::string started;       ///< In UTC, as `2026-12-25T18:24:03Z`; empty if it is not known.
    Shard shard;
    /// A digest of the work before it was split: equal for the shards of one command.
    std::string selection;
    std::string suite;
    std::vector<ToolkitRecord> toolkits;
    std::vector<std::string> profiles;
    std::vector<std::string> archs;
    std::vector<std::string> gpus;
    std::size_t planned_cells = 0;  ///< More than there are results if the run was cut short.
    std::vector<Result> results;
    std::vector<std::string> warnings;
    Costs costs;
};

struct Tally {
    std::size_t passed = 0;
    std::size_t known = 0;
    std::size_t failed = 0;
    std::size_t untested = 0;

    void add(Verdict verdict);
    [[nodiscard]] std::size_t total() const { return passed + known + failed + untested; }
};

/// The time now, as `RunRecord::started` has it.
std::string utc_now();

/// Whether every cell is `unsupported` or `not-run`.
bool nothing_ran(const std::vector<Result>& results);

/// How many different machine codes ran on a GPU.
std::size_t count_machine_codes(const std::vector<Result>& results);

}  // namespace miscue
