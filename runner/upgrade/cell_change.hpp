// What became of one cell.
#pragma once

#include <string>

#include "base/results/observation.hpp"
#include "runner/upgrade/pairing.hpp"

namespace miscue::upgrade {

inline bool fails(const Result* cell) {
    return cell != nullptr && shows_fault(*cell);
}

/// Whether `after` went as far as the failure of `before` needs to show, and showed nothing. One
/// pass says nothing about a flaky failure.
bool is_fixed(const CellPair& pair);

/// Why the new side says less about the cell than it should; empty if it does not.
std::string gap_in(const CellPair& pair, bool is_scan);

}  // namespace miscue::upgrade
