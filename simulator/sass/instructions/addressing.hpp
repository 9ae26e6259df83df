// What loads, stores and atomics have in common: their suffixes, and their address operand.
#pragma once

#include <cstdint>

#include "simulator/core/access.hpp"
#include "simulator/sass/decode/decoder.hpp"
#include "simulator/sass/execute/machine.hpp"

namespace miscue::simulator::sass {

/// The sum of a register that may be scaled, a uniform register and an offset.
struct Address {
    Row low = row::zero;
    Row high = row::zero;
    Row uniform_low = row::zero;
    Row uniform_high = row::zero;
    Row descriptor = row::discarded;  ///< The first of two rows, if there is one.
    std::uint8_t shift = 0;
    Space space = Space::generic;
    std::int32_t offset = 0;
};

/// Also takes the `.E` that says that a global or generic address has 64 bits.
Address take_address(Decoder& decoder, Space space);

/// Takes the suffixes for order, scope and caching, and gives whether the access is strong. Threads
/// here see each other's writes at once, so nothing else about them matters.
bool take_ordering(Decoder& decoder);

/// Fills `base` for the active lanes, and gives it with what must still be added.
Addresses addresses_of(Machine& machine, const Step& step, const Address& address, Wides& base);

}  // namespace miscue::simulator::sass
