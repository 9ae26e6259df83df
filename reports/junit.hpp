#pragma once

#include <string>

#include "base/results/run_record.hpp"

namespace miscue {

/// `junit.xml`: a suite for each family and a test for each cell. An untested cell or an expected
/// failure is skipped; a set-up error is an error, and so is a run that was cut short or in which
/// nothing ran.
std::string junit_xml(const RunRecord& run);

}  // namespace miscue
