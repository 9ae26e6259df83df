#pragma once

#include "runner/config/settings.hpp"
#include "runner/plan/plan.hpp"

namespace miscue {

/// Throws `SetupError` if a run without findings still gives no assurance. `plan` is the whole one,
/// since a shard may hold nothing that can run.
void require_assurance(const RunRecord& run, const Plan& plan, const Settings& settings,
                       const gpu::Greeting& gpus);

}  // namespace miscue
