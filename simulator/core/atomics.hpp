#pragma once

#include <cstdint>

#include "simulator/core/access.hpp"
#include "simulator/core/warp.hpp"
#include "simulator/math/format.hpp"

namespace miscue::simulator {

// clang-format off
enum class AtomicOperation : std::uint8_t {
    add, min, max, increment, decrement, bit_and, bit_or, bit_xor, exchange, compare_and_swap,
};
// clang-format on

struct Atomic {
    AtomicOperation operation = AtomicOperation::add;
    bool is_signed = false;
    /// Set for floats. An access wider than the format works on each element.
    const math::Format* format = nullptr;
    bool result_used = true;
};

/// Updates memory one lane at a time, in an order that the seed picks. `data` holds the operands,
/// and is left with the old values. `expected` is read only by `compare_and_swap`.
void update(Warp& warp, const Path& path, const Access& access, const Addresses& addresses,
            const Atomic& atomic, const Payload& expected, Payload& data);

}  // namespace miscue::simulator
