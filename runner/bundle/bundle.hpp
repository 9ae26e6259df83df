// From a program that nvcc gets wrong to a report that its makers can act on.
#pragma once

#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "reports/bundle.hpp"
#include "runner/check/machine.hpp"
#include "runner/matrix/arch.hpp"
#include "runner/matrix/toolkit.hpp"
#include "runner/program/program.hpp"

namespace miscue {

struct BundleRequest {
    Program program;
    Toolkit toolkit;              ///< The one that fails.
    std::vector<Toolkit> others;  ///< Each is a control, and is tried for the same fault.
    std::vector<Arch> archs;      ///< The first with a fault of a compiler is reported.
    MachineOptions machine;
    unsigned jobs = 1;
    bool reduces = true;
    Seconds reduce_time_limit{600};
    Seconds build_time_limit{120};
    std::filesystem::path folder;
    std::function<void(const std::string&)> on_progress = [](const std::string&) {};
};

struct Bundled {
    Answer answer;  ///< What `check` says about the input.
    std::optional<Bundle>
        bundle;  ///< Nothing, and nothing is written, unless a compiler is blamed.
    std::filesystem::path folder;   ///< Absolute.
    std::filesystem::path archive;  ///< Empty if the proof failed.
};

/// Throws `UsageError`, `SetupError` and `Interrupted`; the destination then stays as it was,
/// unless it is the writing that fails.
Bundled bundle_program(const BundleRequest& request);

}  // namespace miscue
