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

/// Everything that a report is made from.
struct RunRecord {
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

/// Whether every cell is `unsupported` or `not-run`.
bool nothing_ran(const std::vector<Result>& results);

/// How many different machine codes ran on a GPU.
std::size_t count_machine_codes(const std::vector<Result>& results);

}  // namespace miscue
