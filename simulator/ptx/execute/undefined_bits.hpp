// Which bits of a value instruction's results depend on uninitialised bits of its sources.
#pragma once

#include <cstdint>
#include <string_view>

#include "simulator/ptx/execute/machine.hpp"

namespace miscue::simulator::ptx {

/// A rule, encoded to be kept in `Op::variant`.
std::uint32_t propagation_rule(std::string_view opcode);

/// Writes the undefined plane of the results. Call it before `op.function` overwrites any source.
/// A result that arithmetic spoils is marked as such when the op ends.
void propagate_undefined(const Op& op, Machine& machine);

}  // namespace miscue::simulator::ptx
