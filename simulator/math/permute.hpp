// Picking four of the eight bytes of two words (PTX ISA, prmt).
#pragma once

#include <algorithm>
#include <cstdint>

namespace miscue::simulator::math {

/// Each nibble of `selectors` names a byte, and with its top bit asks for that byte's sign.
inline std::uint32_t permute(std::uint32_t a, std::uint32_t b, std::uint32_t selectors) {
    std::uint32_t result = 0;
    for (int index = 0; index < 4; ++index) {
        const std::uint32_t selector = selectors >> (4 * index);
        const std::uint32_t byte = ((selector & 4) != 0 ? b : a) >> (8 * (selector & 3));
        result |= (((selector & 8) != 0 ? -(byte >> 7 & 1) : byte) & 0xff) << (8 * index);
    }
    return result;
}

enum class PermuteMode : std::uint8_t { f4e, b4e, rc8, ecl, ecr, rc16 };

/// What `permute` needs to follow a mode, which reads two bits of `selector`.
inline std::uint32_t selectors_for(PermuteMode mode, std::uint32_t selector) {
    selector %= 4;
    const auto byte_at = [&](std::uint32_t index) {
        switch (mode) {
            case PermuteMode::f4e: return selector + index;
            case PermuteMode::b4e: return (selector - index) % 8;
            case PermuteMode::ecl: return std::max(selector, index);
            case PermuteMode::ecr: return std::min(selector, index);
            case PermuteMode::rc16: return 2 * (selector % 2) + index % 2;
            default: return selector;
        }
    };
    return byte_at(0) | byte_at(1) << 4 | byte_at(2) << 8 | byte_at(3) << 12;
}

}  // namespace miscue::simulator::math
