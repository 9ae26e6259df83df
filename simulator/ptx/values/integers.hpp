// Integer helpers that several groups of instructions share.
#pragma once

#include <algorithm>
#include <type_traits>

#include "simulator/math/conversion.hpp"
#include "simulator/ptx/values/lanes.hpp"

namespace miscue::simulator::ptx::values {

/// The integer of twice the width and the same signedness.
template <class T>
using Twice = std::conditional_t<
    std::is_signed_v<T>,
    std::conditional_t<sizeof(T) == 2, S32, std::conditional_t<sizeof(T) == 4, S64, __int128_t>>,
    std::conditional_t<sizeof(T) == 2, U32, std::conditional_t<sizeof(T) == 4, U64, __uint128_t>>>;

template <class T>
constexpr T low_product(T a, T b) {
    return static_cast<T>(static_cast<Cell<T>>(a) * static_cast<Cell<T>>(b));
}

template <class T>
constexpr T high_product(T a, T b) {
    return static_cast<T>(static_cast<Twice<T>>(a) * b >> width_of<T>);
}

template <class T>
constexpr T wrapping_sum(T a, T b) {
    return static_cast<T>(static_cast<Cell<T>>(a) + static_cast<Cell<T>>(b));
}

template <class T>
constexpr T wrapping_difference(T a, T b) {
    return static_cast<T>(static_cast<Cell<T>>(a) - static_cast<Cell<T>>(b));
}

/// The low `bits` of `value`, from 1 to all of them, extended with zeros or with their sign.
template <class Unsigned>
constexpr Unsigned extended(Unsigned value, int bits, bool is_signed) {
    const Unsigned mask = ~Unsigned{0} >> (width_of<Unsigned> - bits);
    const Unsigned sign = static_cast<Unsigned>(is_signed) << (bits - 1);
    return ((value & mask) ^ sign) - sign;
}

/// Element `index` of a word that packs integers of `bits` each.
constexpr S64 packed_integer(U32 word, int index, int bits, bool is_signed) {
    return static_cast<S64>(extended<U64>(word >> (index * bits), bits, is_signed));
}

/// The nearest value that an integer of at most 32 bits can hold.
constexpr S64 clamped_to(math::IntegerFormat format, S64 value) {
    return std::clamp(value, static_cast<S64>(format.lowest()), static_cast<S64>(format.highest()));
}

}  // namespace miscue::simulator::ptx::values
