// Tests the blame of a stage by giving one toolkit's PTX to another's ptxas.
#pragma once

#include "runner/bisect/candidate.hpp"
#include "runner/engine/engine.hpp"

namespace miscue::bisect {

/// `control` is a build of the same program for the same arch, by a toolkit that is clear of the
/// fault. Wrong code needs a `machine` to run it, which may be null. Throws only `Interrupted`.
StageCheck pair_toolkits(const Attempt& fault, ProgramBuilder& control, Engine* machine);

}  // namespace miscue::bisect
