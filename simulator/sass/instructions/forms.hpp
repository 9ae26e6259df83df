// Instructions that touch memory, the flow of control or other threads. Their forms are held
// against a GPU in whole kernels.
#pragma once

#include "simulator/sass/decode/decoder.hpp"

namespace miscue::simulator::sass {

Forms atomic_forms();
Forms control_forms();
Forms memory_forms();
Forms sync_forms();
Forms system_forms();

}  // namespace miscue::simulator::sass
