#pragma once

#include <memory>
#include <vector>

#include "runner/check/machine.hpp"
#include "runner/cli/subcommand.hpp"
#include "runner/matrix/toolkit.hpp"
#include "runner/program/program.hpp"

namespace miscue {

/// A user's program, as the command line names it.
struct ProgramRequest {
    Words files;
    Words nvcc_flags;  ///< All that follows `--`.
    Words arguments;
    std::string input;

    /// The options that fill in the files, the arguments and the input, and then `others`.
    std::vector<Option> options_with(const std::vector<Option>& others);
};

/// A user's program, and what this machine has to build and run it with.
struct ProgramBench {
    /// Throws `UsageError` for a file that is not there, and `SetupError` if there is no toolkit,
    /// or the engine that the settings ask for cannot run.
    ProgramBench(const Settings& settings, const ProgramRequest& request);

    [[nodiscard]] MachineOptions machine() const { return {gpu.get(), may_use_sass}; }

    Program program;
    Toolkit toolkit;                      ///< The first that is named or installed.
    std::vector<Toolkit> controls;        ///< The others.
    std::unique_ptr<gpu::GpuEngine> gpu;  ///< Null if `--engine` names a simulator.
    bool may_use_sass = false;
    std::vector<Arch> archs;  ///< One that the deepest engine runs comes first.
};

}  // namespace miscue
