#pragma once

#include <optional>
#include <vector>

#include "base/results/result.hpp"
#include "runner/cases/case.hpp"
#include "runner/cases/known_fault.hpp"
#include "runner/matrix/recipe.hpp"

namespace miscue {

/// Null if none is on record for the cell on that engine. What a GPU showed is in the machine code,
/// and so holds for `sass` too.
const KnownFault* find_known_fault(const std::vector<KnownFault>& faults, const Case& source,
                                   const Recipe& recipe, EngineKind engine);

/// Turns a failure that is on record into `expected-failure`, and a pass where one is on
/// record into `unexpected-pass`. Any other verdict stays, so that a new failure is not masked.
/// `cause` is that of a runtime fault. Gives the failure of an unexpected pass, all but its
/// command.
std::optional<Failure> apply_known_fault(const KnownFault* fault, const std::string& cause,
                                         Result& result);

}  // namespace miscue
