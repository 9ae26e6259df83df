#pragma once

#include <string_view>

#include "simulator/sass/execute/program.hpp"

namespace miscue::simulator::sass {

/// An instruction that is not modelled or not established becomes a step that says so.
Code decode_routine(const Program& program, const Routine& routine);

/// Whether an opcode is one of those that compute registers from registers.
bool computes_values(std::string_view opcode);

}  // namespace miscue::simulator::sass
