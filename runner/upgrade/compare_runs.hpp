#pragma once

#include <filesystem>
#include <string>

#include "base/results/comparison.hpp"
#include "base/results/run_record.hpp"

namespace miscue {

struct Side {
    const RunRecord* run = nullptr;
    std::string toolkit;  ///< A version or its start, such as `12.9`; empty for the whole run.
    std::string name;     ///< For people, such as the run's folder.
};

/// `baseline` is empty for none. Throws `UsageError` for a bad baseline or an unknown toolkit.
Comparison compare_runs(const Side& old_side, const Side& new_side,
                        const std::filesystem::path& baseline);

}  // namespace miscue
