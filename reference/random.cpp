#include "reference/random.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cstring>

namespace miscue::reference {
namespace {

std::size_t fraction_width(Scalar type) {
    if (type == Scalar::f16) return 10;
    return type == Scalar::f32 ? 23 : 52;
}

std::uint64_t sign_bit(Scalar type) {
    return std::uint64_t{1} << (8 * size_of(type) - 1);
}

}  // namespace

Bytes Random::bytes(std::size_t count) {
    Bytes result(count);
    for (std::size_t at = 0; at < count; at += sizeof(std::uint64_t)) {
        const std::uint64_t word = bits();
        std::memcpy(&result[at], &word, std::min(sizeof word, count - at));
    }
    return result;
}

std::uint64_t Random::boundary_bits(std::size_t width) {
    std::size_t edge = width;
    if (width > 8 && one_in(3)) edge = std::min(width, std::size_t{8} << below(3));
    const std::uint64_t top = std::uint64_t{1} << (edge - 1);
    const std::array<std::uint64_t, 4> centres{0, top, 0 - top, top << 1};
    const std::uint64_t centre = centres.at(below(centres.size()));
    return (centre + below(3) - 1) & low_bits(width);
}

std::uint64_t Random::integer_bits(std::size_t width) {
    return one_in(3) ? boundary_bits(width) : bits() & low_bits(width);
}

Number Random::ordinary(Scalar type) {
    if (!is_float(type)) return Number::from_bits(type, bits());
    const std::size_t fraction = fraction_width(type);
    const std::uint64_t bias = low_bits(8 * size_of(type) - 2 - fraction);
    const std::uint64_t exponent = bias - 4 + below(9);
    return {type, (bits() & (sign_bit(type) | low_bits(fraction))) | exponent << fraction};
}

Number Random::boundary(Scalar type, FloatRange range) {
    if (!is_float(type)) return {type, boundary_bits(8 * size_of(type))};
    const std::uint64_t sign = one_in(2) ? sign_bit(type) : 0;
    const std::uint64_t one = Number::from_real(type, 1).bits;
    if (range == FloatRange::moderate && one_in(4)) return {type, 0};
    if (range == FloatRange::moderate || range == FloatRange::divisor) {
        return {type, sign | (one + below(3) - 1)};
    }
    const std::uint64_t normal = std::uint64_t{1} << fraction_width(type);
    const std::uint64_t infinity = Number::highest(type).bits;
    const std::uint64_t nan = infinity | normal >> 1;
    const std::array<std::uint64_t, 8> magnitudes{0,   1,        normal - 1,   normal,
                                                  one, infinity, infinity - 1, nan};
    return {type, sign | magnitudes.at(below(range == FloatRange::any ? 8 : 7))};
}

Number Random::mixed(Scalar type, FloatRange range) {
    return one_in(3) ? boundary(type, range) : ordinary(type);
}

}  // namespace miscue::reference
