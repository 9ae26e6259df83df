// Runs a value instruction by itself, with no interpreter around it.
#pragma once

#include <array>
#include <cstdint>
#include <string_view>
#include <vector>

#include "simulator/ptx/values/value_op.hpp"

namespace miscue::simulator::ptx::values {

using Lanes = std::array<std::uint64_t, 32>;

/// Gives the lanes of each result. With `in_place`, the first result is written over the first
/// source that is held in the same kind of row.
std::vector<Lanes> run_on_lanes(const ValueOp& op, const std::vector<Lanes>& sources,
                                const ValueContext& context = {}, bool in_place = false);

/// The first result of an instruction whose text names one result and these sources.
/// Throws if there is no such form.
std::uint64_t evaluate(std::string_view opcode, const std::vector<std::uint64_t>& sources,
                       Variation variation = {});

}  // namespace miscue::simulator::ptx::values
