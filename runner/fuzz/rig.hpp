// Builds programs in batches, and holds what they do against the oracle.
#pragma once

#include <atomic>
#include <span>
#include <string>
#include <vector>

#include "fuzz/language/language.hpp"
#include "runner/build/compiler.hpp"
#include "runner/engine/ptx_engine.hpp"
#include "runner/fuzz/symptom.hpp"
#include "runner/gpu/gpu_engine.hpp"
#include "runner/plan/plan.hpp"

namespace miscue::fuzz {

struct Subject {
    Program program;
    Expectation expected;
};

struct Trials {
    std::vector<Symptom> symptoms;  ///< One for each subject. `not-run` if it was left out.
    std::size_t lines = 0;          ///< Of the subjects' source.
    std::size_t builds = 0;
    double compiler_cpu_seconds = 0;
    Seconds in_disassembler{};
    bool crashes_only_together = false;  ///< The compiler died on the batch, and on none alone.
};

struct Depth {
    bool stops_at_ptx = false;
    bool stops_at_first_costly_symptom = false;
    Clock::time_point deadline = Clock::time_point::max();  ///< No launch or build starts after it.
};

/// Every kernel's PTX is simulated first, and its machine code runs only if that is right: on a GPU
/// it might never end. Nothing is cached, since no program comes twice. Thread-safe.
class Rig {
public:
    Rig(gpu::GpuEngine& gpu, Seconds build_time_limit)
        : gpu_(gpu), build_time_limit_(build_time_limit) {}

    /// A batch that does not build is halved until the guilty programs stand alone. Throws
    /// `SetupError` for trouble with the machine, and `Interrupted`.
    [[nodiscard]] Trials test(std::span<const Subject> subjects, const Column& column,
                              Depth depth = {}) const;

private:
    class Batch;

    gpu::GpuEngine& gpu_;
    Seconds build_time_limit_;
};

}  // namespace miscue::fuzz
