#pragma once

#include <string>

#include "base/results/verdict.hpp"
#include "base/support/text.hpp"

namespace miscue {

/// Cells in which a recorded fault of nvcc gives a wrong result: every combination of these.
struct KnownFault {
    std::string name;
    Blame blame = Blame::undecided;
    Words cases;
    Words toolkits;  ///< Whole versions.
    Words archs;
    Words profiles;
};

}  // namespace miscue
