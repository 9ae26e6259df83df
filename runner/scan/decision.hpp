// The go or no-go of a scan.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "base/results/comparison.hpp"
#include "base/results/run_record.hpp"

namespace miscue {

/// It points into the run that it was made from.
struct ScanDecision {
    /// Of the first toolkit with each of the others. Empty if there is only one.
    std::vector<Comparison> comparisons;
    Comparison alone;  ///< For one toolkit: just its name, the decision and why.
    Decision decision = Decision::undecided;  ///< The worst of them.
    std::string line;                         ///< The decision and why.
    /// It is undecided only because this is one shard of several.
    bool is_clean_shard = false;

    /// The last of the comparisons that have this decision, or else `alone`. Never null.
    [[nodiscard]] const Comparison* deciding() const;
};

/// With one toolkit, every finding that the baseline does not accept is a no-go. A scan in which
/// nothing built is never a go. Throws `UsageError` for a bad baseline.
ScanDecision decide_scan(const RunRecord& run, const std::filesystem::path& baseline,
                         std::optional<double> most_growth_percent = std::nullopt);

}  // namespace miscue
