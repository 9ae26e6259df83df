// The reference of each family. docs/families.md gives the definitions that they follow.
#pragma once

#include "reference/parameters.hpp"
#include "reference/random.hpp"
#include "reference/workload.hpp"

namespace miscue::reference {

Workload apron_workload(const Parameters& parameters, Random& random, FloatMode mode);
Workload growcut_workload(const Parameters& parameters, Random& random, FloatMode mode);
Workload reinterpret_workload(const Parameters& parameters, Random& random, FloatMode mode);
Workload shared_minmax_workload(const Parameters& parameters, Random& random, FloatMode mode);
Workload struct_split_workload(const Parameters& parameters, Random& random, FloatMode mode);

}  // namespace miscue::reference
