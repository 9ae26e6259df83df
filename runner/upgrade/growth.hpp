#pragma once

#include <optional>
#include <vector>

#include "runner/upgrade/pairing.hpp"

namespace miscue::upgrade {

/// Every resource that grew, and each compile time that grew beyond noise; the steepest first.
std::vector<Growth> find_growths(const std::vector<CellPair>& pairs,
                                 std::optional<double> most_percent);

/// Whether both sides measured kernels, but for no common arch, as when default archs differ.
bool shares_no_arch(const CellPair& pair);

}  // namespace miscue::upgrade
