#pragma once

#include <string>

#include "reports/page/report.hpp"

namespace miscue::page {

/// `report.html`.
std::string html(const Report& report);

}  // namespace miscue::page
