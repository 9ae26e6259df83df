#pragma once

#include <string_view>

#include "simulator/ptx/decode/decoder.hpp"

namespace miscue::simulator::ptx {

/// An operand that holds a register such as `%tid.x`. Throws `NotModelled`.
Operand read_special_register(Decoder& decoder, std::string_view name);

}  // namespace miscue::simulator::ptx
