// A scan for the terminal and for scripts. docs/scanning.md describes both.
#pragma once

#include <string>
#include <vector>

#include "runner/scan/decision.hpp"

namespace miscue {

/// Its last line is the decision.
std::string scan_text(const RunRecord& run, const std::vector<Finding>& findings,
                      const ScanDecision& decided);

/// One object on one line.
std::string scan_json(const RunRecord& run, const std::vector<Finding>& findings,
                      const ScanDecision& decided);

}  // namespace miscue
