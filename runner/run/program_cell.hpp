#pragma once

#include "runner/gpu/gpu_engine.hpp"
#include "runner/plan/plan.hpp"
#include "runner/run/listener.hpp"
#include "runner/run/program_attempt.hpp"
#include "runner/run/run_options.hpp"

namespace miscue {

/// The arguments of `miscue run` that select just this case.
Words words_that_select(const ProgramCase& source);

/// Takes one cell of a program or build case to its verdict, with one process at a time.
void run_program_cell(const ProgramCell& cell, const Plan& plan, const RunOptions& options,
                      gpu::GpuEngine& gpu, ProgramSupply& supply, const Listener& listener);

/// A guess that only orders the cells, so that a run does not end on a long one.
double relative_cost(const ProgramCell& cell);

}  // namespace miscue
