#pragma once

#include <cstring>
#include <string>
#include <vector>

#include "base/launch/launch.hpp"
#include "simulator/core/options.hpp"

namespace miscue::parsers {

/// Enough to reach what a decoder made of the input, and little enough to be quick.
inline const simulator::Options brief_run{.instruction_budget = 300};

/// A warp and one more thread. Each parameter that could be a pointer points at the one buffer.
inline Launch small_launch(const std::string& kernel,
                           const std::vector<std::uint32_t>& parameter_sizes) {
    constexpr std::uint64_t address = 0x7F00'0000'0000;
    Launch launch{.kernel = kernel,
                  .block = {33},
                  .shared_bytes = 256,
                  .memory = {{{"buffer", address, Bytes(1024)}}}};
    for (const std::uint32_t size : parameter_sizes) {
        Bytes& argument = launch.arguments.emplace_back(size, 1);
        if (size == sizeof address) std::memcpy(argument.data(), &address, size);
    }
    return launch;
}

}  // namespace miscue::parsers
