// Which toolkits fail on a program, and in which ways.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "reports/bisect/bisection.hpp"
#include "runner/check/machine.hpp"
#include "runner/matrix/toolkit.hpp"
#include "runner/program/program.hpp"

namespace miscue::bisect {

/// An installed toolkit that does not work. Of it only `nvcc` is known, and perhaps the version.
struct BrokenToolkit {
    Toolkit toolkit;
    std::string problem;
};

struct Request {
    Program program;
    std::vector<Arch> archs;  ///< One that a GPU here runs comes first.
    std::vector<Toolkit> toolkits;
    std::vector<BrokenToolkit> broken;
    MachineOptions machine;
    unsigned jobs = 1;
    std::size_t least_tries = 1;  ///< For each toolkit.
    Seconds build_time_limit{300};
    Seconds run_time_limit{40};
    std::function<void(const std::string&)> on_progress;
};

/// Tries every toolkit. Throws `UsageError` if all of them refuse the flags or the files, and
/// `Interrupted`.
Bisection bisect_program(const Request& request);

}  // namespace miscue::bisect
