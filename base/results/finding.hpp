#pragma once

#include <string>
#include <vector>

#include "base/results/result.hpp"

namespace miscue {

/// The failing cells that share a signature. It points into the results that it was made from.
struct Finding {
    std::string signature;
    /// The blame of the cells that have one; `undecided` if none has, or they disagree.
    Blame blame = Blame::undecided;
    std::vector<const Result*> cells;
    const Result* example = nullptr;  ///< The cell that shows it best.
};

/// `cells` is not empty, and all of them fail with one signature.
Finding finding_of(std::vector<const Result*> cells);

/// Sorted by signature, whatever the order in which the verdicts arrived.
std::vector<Finding> group_findings(const std::vector<Result>& results);

}  // namespace miscue
