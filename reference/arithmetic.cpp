#include "reference/arithmetic.hpp"

#include <cmath>
#include <limits>

namespace miscue::reference {

// Floats are computed as doubles and then rounded. For one sum, product or quotient of narrower
// floats that equals rounding once, since a double has more than twice their precision.

Number negated(Number x) {
    if (is_float(x.type)) return Number::from_real(x.type, -x.real());
    return Number::from_bits(x.type, 0 - x.bits);
}

Number absolute(Number x) {
    if (is_float(x.type)) return Number::from_real(x.type, std::abs(x.real()));
    return x < Number{x.type, 0} ? negated(x) : x;
}

Number sum(Number x, Number y) {
    if (is_float(x.type)) return Number::from_real(x.type, x.real() + y.real());
    return Number::from_bits(x.type, x.bits + y.bits);
}

Number product(Number x, Number y) {
    if (is_float(x.type)) return Number::from_real(x.type, x.real() * y.real());
    return Number::from_bits(x.type, x.bits * y.bits);
}

Number distance(Number x, Number y) {
    return x < y ? sum(y, negated(x)) : sum(x, negated(y));
}

Number whole(Scalar type, int value) {
    return Number::from_bits(Scalar::i32, static_cast<std::uint64_t>(value)).as(type);
}

Bounded multiply_add(Number x, Number y, Number z, FloatMode mode) {
    if (x.type == Scalar::f16) return {Number::from_real(x.type, x.real() * y.real() + z.real())};
    const Number separate = sum(product(x, y), z);
    if (!is_float(x.type) || !mode.contraction) return {separate};
    const auto single = [](Number value) { return static_cast<float>(value.real()); };
    const double fused = x.type == Scalar::f32 ? std::fma(single(x), single(y), single(z))
                                               : std::fma(x.real(), y.real(), z.real());
    return {separate, std::abs(fused - separate.real())};
}

Bounded quotient(Number x, Number y, FloatMode mode) {
    if (is_signed_integer(x.type)) {
        const std::int64_t result = signed_value(x.type, x.bits) / signed_value(y.type, y.bits);
        return {Number::from_bits(x.type, static_cast<std::uint64_t>(result))};
    }
    if (!is_float(x.type)) return {{x.type, x.bits / y.bits}};
    const Number rounded = Number::from_real(x.type, x.real() / y.real());
    if (x.type != Scalar::f32 || !mode.approximate) return {rounded};
    // `div.approx` is within 2 ulp of the true quotient, and `rounded` within half of one.
    return {rounded, 2.5 * 0x1p-23 * std::abs(rounded.real())};
}

Bounded sign_change(Number result, FloatMode mode) {
    if (result.type != Scalar::f32 || !mode.flush_to_zero) return {result};
    const double magnitude = std::abs(result.real());
    return {result, magnitude < std::numeric_limits<float>::min() ? magnitude : 0};
}

}  // namespace miscue::reference
