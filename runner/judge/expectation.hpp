#pragma once

#include <optional>
#include <vector>

#include "base/results/result.hpp"
#include "runner/cases/known_fault.hpp"

namespace miscue {

/// Turns a failure that is on record into `expected-failure`, and a pass where one is on
/// record into `unexpected-pass`. Any other verdict stays, so that a new failure is not masked.
/// `cause` is that of a runtime fault. Gives the failure of an unexpected pass, all but its
/// command.
std::optional<Failure> apply_known_faults(const std::vector<KnownFault>& faults,
                                          const std::string& toolkit_version,
                                          const std::string& cause, Result& result);

}  // namespace miscue
