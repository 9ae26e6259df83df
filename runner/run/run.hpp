#pragma once

#include "base/results/run_record.hpp"
#include "runner/gpu/gpu_engine.hpp"
#include "runner/run/batch_run.hpp"
#include "runner/run/program_attempt.hpp"
#include "runner/run/run_options.hpp"

namespace miscue {

/// Gives every cell of the plan its verdict, or as many as it can before Ctrl-C. No compiler and
/// no GPU worker is left running, whether it returns or throws.
Costs run_plan(const Plan& plan, const RunOptions& options, Compiler& compiler,
               ProgramSupply& programs, gpu::GpuEngine& gpu, const Listener& listener);

}  // namespace miscue
