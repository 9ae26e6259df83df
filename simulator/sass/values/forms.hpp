// Instructions that compute registers from registers. Each form is held against a GPU by a probe.
#pragma once

#include "simulator/sass/decode/decoder.hpp"

namespace miscue::simulator::sass {

Forms approximate_forms();
Forms bit_forms();
Forms convert_forms();
Forms float_forms();
Forms half_forms();
Forms integer_forms();
Forms move_forms();
Forms packed_forms();
Forms warp_forms();

}  // namespace miscue::simulator::sass
