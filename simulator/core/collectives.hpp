// Operations in which the named lanes of a warp meet and exchange values.
#pragma once

#include <array>
#include <cstdint>

#include "simulator/core/lanes.hpp"

namespace miscue::simulator {

// clang-format off
enum class Collective : std::uint8_t {
    sync, elect,
    shuffle_up, shuffle_down, shuffle_butterfly, shuffle_index,
    vote_all, vote_any, vote_uniform, ballot,
    match_any, match_all,
    add, min_signed, max_signed, min_unsigned, max_unsigned, bit_and, bit_or, bit_xor,
};
// clang-format on

/// What lanes bring to a collective or a barrier, and what they take away. The lanes may be at
/// different instructions, so these stand between their registers. Arrays are by plane.
struct Exchange {
    std::array<Words, 2> value{};  ///< 0 or 1 for a vote.
    /// The high word for a match; the lane to read for a shuffle.
    std::array<Words, 2> extra{};
    std::array<Words, 2> result{};
    std::array<LaneMask, 2> flag{};  ///< The predicate result.

    void set_result(LaneMask lanes, std::uint32_t bits, std::uint32_t undefined);
    void set_flag(LaneMask lanes, LaneMask holds, bool undefined);
};

/// Computes the results of `lanes`, which are all the members that have not exited.
void perform(Collective collective, LaneMask lanes, Exchange& exchange);

/// Fills in the lane that each lane of a shuffle reads, and gives those whose choice is in range.
/// `bounds` packs a segment mask in bits 8 to 12 and a clamp in bits 0 to 4.
LaneMask shuffle_sources(Collective shuffle, const Words& selectors, const Words& bounds,
                         Words& sources);

}  // namespace miscue::simulator
