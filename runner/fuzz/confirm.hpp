#pragma once

#include "runner/fuzz/specimen.hpp"
#include "runner/gpu/gpu_engine.hpp"
#include "runner/plan/plan.hpp"

namespace miscue::fuzz {

/// Gives the specimen's standalone program to `check`, whose engines share nothing with the
/// oracle, and runs a plain nvcc build of it if a GPU can. The blame is `check`'s.
Review review(const Specimen& specimen, const Column& column, gpu::GpuEngine& gpu,
              Seconds build_time_limit);

}  // namespace miscue::fuzz
