#pragma once

#include <vector>

#include "runner/bisect/candidate.hpp"

namespace miscue::bisect {

/// A finding for each signature. The candidates are in order, and their failures have a blame.
/// `missing` are the releases between them.
std::vector<Finding> findings_of(const std::vector<Candidate>& candidates,
                                 const std::vector<Gap>& missing, const Request& request);

}  // namespace miscue::bisect
