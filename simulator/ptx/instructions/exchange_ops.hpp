// A collective or barrier is up to three ops: one puts the operands in the warp's `Exchange`, one
// waits for the other threads, and one takes the results out.
#pragma once

#include "simulator/core/collectives.hpp"
#include "simulator/ptx/decode/decoder.hpp"

namespace miscue::simulator::ptx {

/// A predicate becomes 0 or 1, and the high half of a wide value goes to `Exchange::extra`.
void emit_offer(Decoder& decoder, const Operand& value);
void emit_meeting(Decoder& decoder, Collective collective, const Operand& members);
/// A word gets `Exchange::result`, and a predicate `Exchange::flag`.
void emit_collect(Decoder& decoder, Operands results);

}  // namespace miscue::simulator::ptx
