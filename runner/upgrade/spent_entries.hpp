#pragma once

#include "runner/upgrade/baseline.hpp"
#include "runner/upgrade/pairing.hpp"

namespace miscue::upgrade {

/// The entries that the new side shows to be needless, each with the reason. That nothing matched
/// an entry is not enough: the cells that it is about must have been tested. Every failing cell of
/// the pairs has its `failure`.
Words spent_entries(const Baseline& baseline, const std::vector<CellPair>& pairs, bool is_scan);

}  // namespace miscue::upgrade
