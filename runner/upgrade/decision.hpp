#pragma once

#include "base/results/comparison.hpp"

namespace miscue::upgrade {

/// Sets `decision` and `why` from the rest.
void decide(Comparison& comparison);

}  // namespace miscue::upgrade
