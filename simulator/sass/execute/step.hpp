// Decoded code. An instruction becomes one step, or a few if its operands need preparing.
#pragma once

#include <array>
#include <cstdint>
#include <cstring>
#include <type_traits>

#include "simulator/core/lanes.hpp"

namespace miscue::simulator::sass {

class Machine;
struct Step;

/// Gives the next step, or null once the running lanes have been given back to their warp.
using Handler = const Step* (*)(Machine& machine, const Step& step);

/// A row of a warp's registers, or, from `row::count` on, of the routine's literals.
using Row = std::uint16_t;

namespace row {
inline constexpr Row zero = 255;  ///< `R0` to `R254` come before it.
inline constexpr Row first_uniform = 256;
inline constexpr Row discarded = 320;
inline constexpr Row first_scratch = 321;
inline constexpr Row count = 336;
}  // namespace row

/// Twice the number of a predicate, and one more to read its opposite.
using Truth = std::uint16_t;

namespace truth {
inline constexpr Truth always = 2 * 7;  ///< `P0` to `P6` come before it.
inline constexpr Truth never = always + 1;
inline constexpr Truth first_uniform = 2 * 8;
inline constexpr Truth discarded = 2 * 15;
inline constexpr unsigned predicates = 16;
}  // namespace truth

struct Step {
    Handler run = nullptr;
    std::uint32_t pc = 0;  ///< Instructions are numbered through the whole module.
    /// All lanes for the uniform datapath, whose registers hold the same value in each.
    LaneMask also_active = 0;
    Truth guard = truth::always;
    /// Each is a `Row` or a `Truth`. A value of 64 bits takes two, the low word first.
    std::array<std::uint16_t, 4> results{};
    std::array<std::uint16_t, 9> sources{};
    alignas(8) std::array<std::uint8_t, 32> detail_bytes{};

    /// What else the handler needs to know, in a type of its own.
    template <class Detail>
    [[nodiscard]] Detail detail() const {
        Detail value;
        std::memcpy(static_cast<void*>(&value), detail_bytes.data(), sizeof value);
        return value;
    }

    template <class Detail>
    void set_detail(const Detail& value) {
        static_assert(sizeof value <= sizeof detail_bytes && std::is_trivially_copyable_v<Detail>);
        std::memcpy(detail_bytes.data(), &value, sizeof value);
    }
};

}  // namespace miscue::simulator::sass
