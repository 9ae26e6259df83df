#pragma once

#include <string>

#include "reports/page/report.hpp"

namespace miscue::page {

/// `summary.md`. Every list and text in it has a limit, so it stays below the 1 MiB that GitHub
/// shows of a step's summary.
std::string job_summary(const Report& report);

}  // namespace miscue::page
