// Floats as sign, integer and exponent, and the one routine that rounds them back.
#pragma once

#include <bit>
#include <cstdint>

#include "simulator/math/format.hpp"

namespace miscue::simulator::math {

using Uint128 = __uint128_t;

/// The finite value ±significand × 2^exponent. An inexact result sets its lowest bit, which must
/// then lie at least two places below the last bit that rounding keeps.
struct Unpacked {
    bool negative = false;
    int exponent = 0;
    Uint128 significand = 0;
};

constexpr int bit_width(Uint128 value) {
    const auto high = static_cast<std::uint64_t>(value >> 64);
    return high != 0 ? 128 - std::countl_zero(high)
                     : 64 - std::countl_zero(static_cast<std::uint64_t>(value));
}

/// `a` must be finite.
constexpr Unpacked unpack(Format format, Bits a) {
    const int field = static_cast<int>(format.magnitude(a) >> format.fraction_bits);
    const Bits fraction = a & (format.smallest_normal() - 1);
    return {format.is_negative(a), (field == 0 ? 1 : field) - format.bias() - format.fraction_bits,
            field == 0 ? fraction : fraction | format.smallest_normal()};
}

/// The magnitude of `value` in units of 2^exponent, rounded. It must fit in 128 bits.
Uint128 round_to_unit(const Unpacked& value, int exponent, Rounding rounding);

/// Rounds `value` to `format`.
Bits pack(Format format, const Unpacked& value, Mode mode);

}  // namespace miscue::simulator::math
