// What a cubin's attributes say about each of its kernels.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string_view>
#include <vector>

#include "base/launch/launch.hpp"
#include "simulator/core/stack.hpp"
#include "simulator/sass/execute/program.hpp"

namespace miscue::simulator::sass {

struct Kernel {
    std::string_view name;
    std::uint32_t entry_pc = 0;
    std::uint32_t first_parameter = 0;  ///< In constant bank 0.
    std::vector<Extent> parameters;     ///< From there.
    std::uint32_t stack_bytes = 0;      ///< Without what recursion and `alloca` take.
    std::uint64_t shared_bytes = 0;
    std::optional<Dim3> most_threads;
    std::optional<Dim3> required_threads;
    bool has_clusters = false;
    /// The constant banks that it has to itself, by number.
    std::map<unsigned, const Section*> banks;
};

using Kernels = std::map<std::string_view, Kernel>;

/// Throws `FormatError`.
Kernels read_kernels(const Program& program);

/// The 3 of `.nv.constant3`, and the 2 of `.nv.constant2.kernel`.
std::optional<unsigned> bank_number(const Section& section);

}  // namespace miscue::simulator::sass
