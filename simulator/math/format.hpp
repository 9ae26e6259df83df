// Binary floating-point formats, and questions about a value that need only its bits.
#pragma once

#include <cstdint>

namespace miscue::simulator::math {

/// The encoding of a float, in the low bits. The bits above it are zero.
using Bits = std::uint64_t;

enum class Rounding : std::uint8_t { nearest_even, toward_zero, down, up, nearest_away };

struct Mode {
    Rounding rounding = Rounding::nearest_even;
    /// Subnormal sources and tiny results become a zero of the same sign. As on a GPU, a result is
    /// tiny if it would be below the smallest normal when rounded with no limit on the exponent.
    bool flush = false;
};

/// What the highest exponent of a format encodes. Without an infinity, overflow saturates.
enum class Specials : std::uint8_t { infinity_and_nans, one_nan, none };

struct Format {
    int exponent_bits = 0;
    int fraction_bits = 0;
    Specials specials = Specials::infinity_and_nans;

    bool operator==(const Format&) const = default;

    [[nodiscard]] constexpr int bias() const { return (1 << (exponent_bits - 1)) - 1; }
    [[nodiscard]] constexpr Bits sign_bit() const {
        return Bits{1} << (exponent_bits + fraction_bits);
    }
    [[nodiscard]] constexpr Bits smallest_normal() const { return Bits{1} << fraction_bits; }
    [[nodiscard]] constexpr Bits one() const { return static_cast<Bits>(bias()) << fraction_bits; }
    [[nodiscard]] constexpr bool has_infinity() const {
        return specials == Specials::infinity_and_nans;
    }
    [[nodiscard]] constexpr Bits infinity() const { return sign_bit() - smallest_normal(); }
    /// The NaN that NVIDIA calls canonical: every bit but the sign.
    [[nodiscard]] constexpr Bits nan() const { return sign_bit() - 1; }
    [[nodiscard]] constexpr Bits largest() const {
        if (has_infinity()) return infinity() - 1;
        return specials == Specials::one_nan ? nan() - 1 : nan();
    }

    [[nodiscard]] constexpr Bits magnitude(Bits a) const { return a & (sign_bit() - 1); }
    [[nodiscard]] constexpr bool is_negative(Bits a) const { return (a & sign_bit()) != 0; }
    [[nodiscard]] constexpr bool is_finite(Bits a) const { return magnitude(a) <= largest(); }
    [[nodiscard]] constexpr bool is_infinite(Bits a) const {
        return has_infinity() && magnitude(a) == infinity();
    }
    [[nodiscard]] constexpr bool is_nan(Bits a) const { return !is_finite(a) && !is_infinite(a); }
    [[nodiscard]] constexpr bool is_subnormal(Bits a) const {
        return magnitude(a) != 0 && magnitude(a) < smallest_normal();
    }
    [[nodiscard]] constexpr Bits flushed(Bits a) const {
        return magnitude(a) < smallest_normal() ? a & sign_bit() : a;
    }
};

inline constexpr Format f16{5, 10};
inline constexpr Format bf16{8, 7};
inline constexpr Format tf32{8, 10};
inline constexpr Format f32{8, 23};
inline constexpr Format f64{11, 52};
inline constexpr Format e5m2{5, 2};
inline constexpr Format e4m3{4, 3, Specials::one_nan};
inline constexpr Format e3m2{3, 2, Specials::none};
inline constexpr Format e2m3{2, 3, Specials::none};
inline constexpr Format e2m1{2, 1, Specials::none};

}  // namespace miscue::simulator::math
