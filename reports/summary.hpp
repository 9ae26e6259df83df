#pragma once

#include <string>
#include <vector>

#include "base/results/finding.hpp"
#include "base/results/run_record.hpp"

namespace miscue {

/// What a run ends with on the terminal: the table, the findings, what was not tested, the counts.
std::string format_summary(const RunRecord& run, const std::vector<Finding>& findings);

}  // namespace miscue
