#include "simulator/math/unpacked.hpp"

#include <algorithm>

namespace miscue::simulator::math {
namespace {

bool rounds_away(Rounding rounding, bool negative, bool odd, bool half, bool beyond_half) {
    switch (rounding) {
        case Rounding::nearest_even: return half && (beyond_half || odd);
        case Rounding::nearest_away: return half;
        case Rounding::down: return negative && (half || beyond_half);
        case Rounding::up: return !negative && (half || beyond_half);
        case Rounding::toward_zero: break;
    }
    return false;
}

Bits overflowed(Format format, bool negative, Rounding rounding) {
    const bool infinite =
        format.has_infinity() && rounds_away(rounding, negative, true, true, true);
    return infinite ? format.infinity() : format.largest();
}

}  // namespace

Uint128 round_to_unit(const Unpacked& value, int exponent, Rounding rounding) {
    const int dropped = exponent - value.exponent;
    if (value.significand == 0) return 0;
    if (dropped <= 0) return value.significand << -dropped;
    if (dropped > 128) return rounds_away(rounding, value.negative, false, false, true) ? 1 : 0;

    const Uint128 halves = value.significand >> (dropped - 1);
    const bool beyond_half = halves << (dropped - 1) != value.significand;
    const bool away =
        rounds_away(rounding, value.negative, (halves & 2) != 0, (halves & 1) != 0, beyond_half);
    return (halves >> 1) + (away ? 1 : 0);
}

Bits pack(Format format, const Unpacked& value, Mode mode) {
    const Bits sign = value.negative ? format.sign_bit() : 0;
    if (value.significand == 0) return sign;

    const int leading = value.exponent + bit_width(value.significand) - 1;
    const int lowest = 1 - format.bias();
    if (mode.flush && leading < lowest) {
        const Uint128 digits = round_to_unit(value, leading - format.fraction_bits, mode.rounding);
        const bool reaches_normal = leading == lowest - 1 && digits == 2 * format.smallest_normal();
        return reaches_normal ? sign | format.smallest_normal() : sign;
    }
    const int exponent = std::max(leading, lowest);
    // The hidden bit, and any carry out of the fraction, add themselves to the exponent field.
    const Uint128 magnitude = (static_cast<Uint128>(exponent - lowest) << format.fraction_bits) +
                              round_to_unit(value, exponent - format.fraction_bits, mode.rounding);
    if (magnitude > format.largest()) {
        return sign | overflowed(format, value.negative, mode.rounding);
    }
    return sign | static_cast<Bits>(magnitude);
}

}  // namespace miscue::simulator::math
