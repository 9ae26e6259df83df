#pragma once

#include <cstddef>
#include <vector>

#include "base/results/result.hpp"
#include "runner/cases/prepared_case.hpp"

namespace miscue {

struct Agreement {
    std::size_t compared = 0;  ///< Output elements.
    std::size_t differing = 0;
    std::vector<Difference> first;  ///< At most a few.
};

/// Holds the memory after a launch against the reference. Inputs must be as they were; a changed
/// one counts as one differing element.
Agreement compare(const PreparedCase& prepared, const Snapshot& after);

}  // namespace miscue
