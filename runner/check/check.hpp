// Is it my code, or is it nvcc?
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "base/launch/type_layout.hpp"
#include "base/results/answer.hpp"
#include "runner/check/machine.hpp"
#include "runner/program/builder.hpp"

namespace miscue {

struct CheckOptions {
    std::vector<Toolkit> controls;  ///< Other toolkits, which may accept what this one refuses.
    MachineOptions machine;
    /// For each run of the program, its launches included. Heavy launches are checked in part.
    Seconds time_limit{60};
    bool seeks_workaround = true;
    std::function<void(const std::string&)> on_progress;
};

/// A launch that a compiler got wrong.
struct WrongLaunch {
    std::uint32_t module = 0;
    Launch launch;
    Outcome expected;
    Outcome actual;
    std::vector<TypedRange> types;
};

struct Checked {
    Answer answer;
    std::optional<WrongLaunch> wrong_launch;
};

/// Builds and runs the program, gives each launch to every engine, and blames. With a `last_phase`
/// among the flags, only the build is checked. Throws `UsageError`, `SetupError`, `Interrupted`.
Checked check_program(ProgramBuilder& builder, const CheckOptions& options);

/// Builds the program as given and runs it once, on the deepest engine alone. If it exits with 0
/// the answer is `none`, and else that of `check_program`.
Checked check_if_failing(ProgramBuilder& builder, const CheckOptions& options);

}  // namespace miscue
