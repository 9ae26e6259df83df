// From a mismatch that no legal variation explains to a compiler's blame, or to the suspect that
// stands in its way.
#pragma once

#include <optional>

#include "runner/check/check.hpp"
#include "runner/check/coverage.hpp"
#include "runner/check/trial.hpp"

namespace miscue {

struct PtxMismatch {
    const Mask& mask;
    const Mismatch& mismatch;
    const Simulation& reference;  ///< Of unoptimised PTX.
    const SourceRun& source;
    const Outcome& as_built;
};

/// The PTX as built departs from the reference. `machine` is its machine code's outcome, if tried.
Checked accuse_cicc(const LaunchTrial& trial, const PtxMismatch& found,
                    const std::optional<Outcome>& machine, const CheckOptions& options);

/// Both PTX builds depart from the source engine.
Checked doubt_both_builds(const LaunchTrial& trial, const PtxMismatch& found);

/// The machine code departs from the PTX that it was made of. Nothing if the hardware's own freedom
/// explains that; `mask` then hides it.
std::optional<Checked> accuse_ptxas(const LaunchTrial& trial, Mask& mask,
                                    const Simulation& reference, const SourceRun& source,
                                    const Simulation& ptx, const Outcome& actual,
                                    const CheckOptions& options, Coverage& coverage);

}  // namespace miscue
