#pragma once

#include <vector>

#include "base/launch/launch.hpp"
#include "reference/workload.hpp"
#include "runner/cases/case.hpp"

namespace miscue {

/// A case with its inputs drawn and laid out, and its reference computed.
struct PreparedCase {
    Launch launch;
    /// Output `i` is the launch's allocation `i`. The inputs follow the outputs.
    std::vector<reference::Output> outputs;
};

/// Throws `SetupError` if the case and its reference do not fit each other.
PreparedCase prepare_case(const Case& source, reference::FloatMode mode);

/// The same, from a workload that is already at hand.
PreparedCase lay_out(const Case& source, reference::Workload workload);

}  // namespace miscue
