#pragma once

#include <string>

#include "base/results/verdict.hpp"
#include "base/support/text.hpp"

namespace miscue {

/// Cells in which a recorded fault of nvcc shows: every combination of these.
struct KnownFault {
    std::string name;
    Blame blame = Blame::undecided;
    std::string cause;  ///< Of the runtime fault that it shows as; empty for a wrong result.
    Words cases;
    Words toolkits;  ///< Whole versions.
    Words archs;
    Words profiles;
    Words engines;
};

}  // namespace miscue
