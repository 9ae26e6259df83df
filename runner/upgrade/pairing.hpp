// Which cell of one side stands for which of the other.
#pragma once

#include <string>
#include <vector>

#include "base/support/text.hpp"
#include "runner/upgrade/compare_runs.hpp"

namespace miscue::upgrade {

/// One of the two is null if only the other side has the cell.
struct CellPair {
    const Result* before = nullptr;
    const Result* after = nullptr;
    /// The new side's toolkit, or the old side's if the new has none like it. It points into the
    /// `Pairing`.
    std::string_view toolkit;
};

struct Pairing {
    Words old_toolkits;  ///< Oldest first.
    Words new_toolkits;
    std::vector<CellPair> cells;  ///< By toolkit, then by case.
};

/// The toolkits of a run, oldest first.
Words toolkits_in(const RunRecord& run);

/// Throws `UsageError` for an unknown toolkit, or sides that have nothing to pair.
Pairing pair_cells(const Side& old_side, const Side& new_side);

}  // namespace miscue::upgrade
