#include "simulator/math/arithmetic.hpp"

#include <cmath>
#include <utility>

#include "simulator/math/unpacked.hpp"

namespace miscue::simulator::math {
namespace {

/// Leaves room for a carry above, and for 20 guard bits below the product of two f64.
constexpr int working_width = 126;

Bits source(Format format, Bits a, Mode mode) {
    return mode.flush ? format.flushed(a) : a;
}

Unpacked with_width(const Unpacked& value, int width) {
    const int shift = width - bit_width(value.significand);
    return {value.negative, value.exponent - shift, value.significand << shift};
}

Uint128 with_sticky_bit(Uint128 significand, bool inexact) {
    return significand | (inexact ? 1 : 0);
}

Unpacked product(const Unpacked& a, const Unpacked& b) {
    return {a.negative != b.negative, a.exponent + b.exponent, a.significand * b.significand};
}

Unpacked sum(Unpacked a, Unpacked b, Rounding rounding) {
    // IEEE 754, 6.3: the sign of an exact zero.
    const Unpacked zero{a.negative == b.negative ? a.negative : rounding == Rounding::down};
    if (a.significand == 0) return b.significand == 0 ? zero : b;
    if (b.significand == 0) return a;

    a = with_width(a, working_width);
    b = with_width(b, working_width);
    if (std::pair{a.exponent, a.significand} < std::pair{b.exponent, b.significand}) {
        std::swap(a, b);
    }
    const int gap = std::min(a.exponent - b.exponent, working_width);
    const Uint128 kept = b.significand >> gap;
    const Uint128 aligned = with_sticky_bit(kept, kept << gap != b.significand);
    a.significand = a.negative == b.negative ? a.significand + aligned : a.significand - aligned;
    return a.significand == 0 ? zero : a;
}

Uint128 floor_of_root(Uint128 square) {
    // One step of Newton's method from the host's estimate lands on the root or just above it.
    Uint128 root = static_cast<std::uint64_t>(std::sqrt(static_cast<double>(square)));
    root = (root + square / root) / 2;
    while (root * root > square) --root;
    return root;
}

}  // namespace

Bits add(Format format, Bits a, Bits b, Mode mode) {
    return fma(format, a, format.one(), b, mode);
}

Bits mul(Format format, Bits a, Bits b, Mode mode) {
    const Bits zero_of_same_sign = (a ^ b) & format.sign_bit();
    return fma(format, a, b, zero_of_same_sign, mode);
}

Bits fma(Format format, Bits a, Bits b, Bits c, Mode mode) {
    a = source(format, a, mode);
    b = source(format, b, mode);
    c = source(format, c, mode);
    if (format.is_finite(a) && format.is_finite(b) && format.is_finite(c)) {
        const Unpacked exact = product(unpack(format, a), unpack(format, b));
        return pack(format, sum(exact, unpack(format, c), mode.rounding), mode);
    }
    if (format.is_nan(a) || format.is_nan(b) || format.is_nan(c)) return format.nan();
    if (format.is_finite(a) && format.is_finite(b)) return c;
    if (format.magnitude(a) == 0 || format.magnitude(b) == 0) return format.nan();
    const Bits infinity = ((a ^ b) & format.sign_bit()) | format.infinity();
    return format.is_infinite(c) && c != infinity ? format.nan() : infinity;
}

Bits div(Format format, Bits a, Bits b, Mode mode) {
    a = source(format, a, mode);
    b = source(format, b, mode);
    if (format.is_nan(a) || format.is_nan(b)) return format.nan();
    const Bits sign = (a ^ b) & format.sign_bit();
    const bool infinite = format.is_infinite(a) || format.magnitude(b) == 0;
    const bool zero = format.is_infinite(b) || format.magnitude(a) == 0;
    if (infinite) return zero ? format.nan() : sign | format.infinity();
    if (zero) return sign;

    const Unpacked dividend = with_width(unpack(format, a), working_width);
    const Unpacked divisor = with_width(unpack(format, b), 64);
    const Uint128 quotient = dividend.significand / divisor.significand;
    const bool inexact = quotient * divisor.significand != dividend.significand;
    return pack(
        format,
        {sign != 0, dividend.exponent - divisor.exponent, with_sticky_bit(quotient, inexact)},
        mode);
}

Bits rcp(Format format, Bits a, Mode mode) {
    return div(format, format.one(), a, mode);
}

Bits sqrt(Format format, Bits a, Mode mode) {
    a = source(format, a, mode);
    if (format.magnitude(a) == 0 || a == format.infinity()) return a;
    if (format.is_nan(a) || format.is_negative(a)) return format.nan();

    Unpacked square = with_width(unpack(format, a), working_width - 1);
    if (square.exponent % 2 != 0) square = with_width(square, working_width);
    const Uint128 root = floor_of_root(square.significand);
    const bool inexact = root * root != square.significand;
    return pack(format, {false, square.exponent / 2, with_sticky_bit(root, inexact)}, mode);
}

}  // namespace miscue::simulator::math
