// What changed between two sets of results. docs/comparing.md gives the rules.
#pragma once

#include <filesystem>
#include <optional>
#include <string>

#include "base/results/comparison.hpp"
#include "base/results/run_record.hpp"

namespace miscue {

/// Starts the warning of a run that records a gap between its own toolkits which its cells may not
/// show, such as a part of a night that could not start.
inline constexpr std::string_view recorded_gap_mark = "not tested: ";

struct Side {
    const RunRecord* run = nullptr;
    std::string toolkit;  ///< A version or its start, such as `12.9`; empty for the whole run.
    std::string name;     ///< For people, such as the run's folder.
};

/// `baseline` is empty for none. Throws `UsageError` for a bad baseline or an unknown toolkit.
/// Growth makes the decision no-go only if it is more than `most_growth_percent`.
Comparison compare_runs(const Side& old_side, const Side& new_side,
                        const std::filesystem::path& baseline,
                        std::optional<double> most_growth_percent = std::nullopt);

}  // namespace miscue
