// Correctly rounded conversions between float formats and integers.
#pragma once

#include <cstdint>

#include "simulator/math/format.hpp"

namespace miscue::simulator::math {

struct IntegerFormat {
    int bits = 32;
    bool is_signed = false;

    /// Both limits are extended to 64 bits.
    [[nodiscard]] constexpr std::uint64_t highest() const {
        return ~std::uint64_t{0} >> (64 - bits + (is_signed ? 1 : 0));
    }
    [[nodiscard]] constexpr std::uint64_t lowest() const { return is_signed ? ~highest() : 0; }
};

/// `mode.flush` acts on the result alone. A NaN becomes `to.nan()`.
Bits convert(Format to, Format from, Bits a, Mode mode);

/// The integer that `rounding` picks, as a float of the same format.
Bits round_to_integral(Format format, Bits a, Rounding rounding);

/// `value` is extended to 64 bits.
Bits from_integer(Format to, std::uint64_t value, bool is_signed, Rounding rounding);

/// Saturates, and extends the result to 64 bits. A NaN gives zero.
std::uint64_t to_integer(IntegerFormat to, Format from, Bits a, Rounding rounding);

}  // namespace miscue::simulator::math
