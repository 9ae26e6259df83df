#pragma once

#include <string>

#include "base/results/result.hpp"

namespace miscue {

/// What is known about a failing cell, as lines that each start with `indent`.
std::string describe_failure(const Result& cell, const std::string& indent);

}  // namespace miscue
