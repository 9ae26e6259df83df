#pragma once

#include <string>
#include <vector>

#include "base/support/text.hpp"

namespace miscue {

/// Lines up the columns of these rows, to the left.
std::string format_table(const std::vector<Words>& rows);

}  // namespace miscue
