#pragma once

#include <filesystem>

#include "base/support/interrupt.hpp"
#include "runner/engine/ptx_engine.hpp"

namespace miscue {

struct RunOptions {
    unsigned jobs = 1;
    std::filesystem::path cache_folder;
    Seconds build_time_limit{};
    Seconds launch_time_limit{};
    Checkers checkers = Checkers::unoptimised;
};

}  // namespace miscue
