#include "simulator/math/conversion.hpp"

#include <algorithm>

#include "simulator/math/unpacked.hpp"

namespace miscue::simulator::math {

Bits convert(Format to, Format from, Bits a, Mode mode) {
    if (from.is_finite(a)) return pack(to, unpack(from, a), mode);
    if (from.is_nan(a)) return to.nan();
    const Bits sign = from.is_negative(a) ? to.sign_bit() : 0;
    return sign | (to.has_infinity() ? to.infinity() : to.largest());
}

Bits round_to_integral(Format format, Bits a, Rounding rounding) {
    if (!format.is_finite(a)) return format.is_nan(a) ? format.nan() : a;
    const Unpacked value = unpack(format, a);
    if (value.exponent >= 0) return a;
    return pack(format, {value.negative, 0, round_to_unit(value, 0, rounding)}, {});
}

Bits from_integer(Format to, std::uint64_t value, bool is_signed, Rounding rounding) {
    const bool negative = is_signed && static_cast<std::int64_t>(value) < 0;
    return pack(to, {negative, 0, negative ? -value : value}, {rounding});
}

std::uint64_t to_integer(IntegerFormat to, Format from, Bits a, Rounding rounding) {
    if (from.is_nan(a)) return 0;
    const bool negative = from.is_negative(a);
    Uint128 magnitude = negative ? -to.lowest() : to.highest();
    if (from.is_finite(a)) {
        const Unpacked value = unpack(from, a);
        if (value.exponent < 64) magnitude = std::min(magnitude, round_to_unit(value, 0, rounding));
    }
    return static_cast<std::uint64_t>(negative ? -magnitude : magnitude);
}

}  // namespace miscue::simulator::math
