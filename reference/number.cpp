#include "reference/number.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstring>
#include <limits>
#include <stdexcept>

#include <fmt/format.h>

namespace miscue::reference {
namespace {

std::uint64_t nearest_half(double value) {
    constexpr std::uint64_t infinity = 0x7c00;
    if (std::isnan(value)) return 0x7fff;
    const std::uint64_t sign = std::signbit(value) ? 0x8000 : 0;
    const double magnitude = std::abs(value);
    if (magnitude >= 0x1p16) return sign | infinity;
    const int exponent = magnitude < 0x1p-14 ? -14 : std::ilogb(magnitude);
    const auto units = std::llrint(std::ldexp(magnitude, 10 - exponent));
    // The leading bit of `units`, and any carry from rounding, add to the exponent field.
    return sign | static_cast<std::uint64_t>((exponent + 14) * 0x400 + units);
}

template <typename Integer>
Number integer_to_float(Integer value, Scalar target) {
    // Going through a double would round a 64-bit integer twice.
    if (target == Scalar::f32) return Number::from_real(target, static_cast<float>(value));
    return Number::from_real(target, static_cast<double>(value));
}

void check_range(const Bytes& bytes, std::size_t offset, std::size_t size) {
    if (offset > bytes.size() || size > bytes.size() - offset) {
        throw std::out_of_range("the case's parameters place a value outside its buffer");
    }
}

}  // namespace

Number Number::from_bits(Scalar type, std::uint64_t bits) {
    return {type, bits & low_bits(8 * size_of(type))};
}

Number Number::from_real(Scalar type, double value) {
    if (type == Scalar::f32) return {type, std::bit_cast<std::uint32_t>(static_cast<float>(value))};
    if (type == Scalar::f16) return {type, nearest_half(value)};
    return {type, std::bit_cast<std::uint64_t>(value)};
}

Number Number::lowest(Scalar type) {
    if (is_float(type)) return from_real(type, -std::numeric_limits<double>::infinity());
    return from_bits(type, highest(type).bits + 1);
}

Number Number::highest(Scalar type) {
    if (is_float(type)) return from_real(type, std::numeric_limits<double>::infinity());
    return {type, low_bits(8 * size_of(type) - (is_signed_integer(type) ? 1 : 0))};
}

std::uint64_t Number::extended() const {
    return is_signed_integer(type) ? static_cast<std::uint64_t>(signed_value(type, bits)) : bits;
}

Number Number::as(Scalar target) const {
    if (target == type) return *this;
    if (is_float(type)) {
        if (!is_float(target)) throw std::invalid_argument("no case casts a float to an integer");
        return from_real(target, real());
    }
    if (!is_float(target)) return from_bits(target, extended());
    return is_signed_integer(type) ? integer_to_float(signed_value(type, bits), target)
                                   : integer_to_float(bits, target);
}

std::string Number::text() const {
    if (type == Scalar::f64) return fmt::format("{}", real());
    if (is_float(type)) return fmt::format("{}", static_cast<float>(real()));
    return is_signed_integer(type) ? std::to_string(signed_value(type, bits))
                                   : std::to_string(bits);
}

bool operator<(Number left, Number right) {
    if (is_float(left.type)) return left.real() < right.real();
    if (!is_signed_integer(left.type)) return left.bits < right.bits;
    return signed_value(left.type, left.bits) < signed_value(right.type, right.bits);
}

Number load(const Bytes& bytes, std::size_t offset, Scalar type) {
    check_range(bytes, offset, size_of(type));
    return {type, load_bits(type, &bytes[offset])};
}

void store(Bytes& bytes, std::size_t offset, Number value) {
    const std::size_t size = size_of(value.type);
    check_range(bytes, offset, size);
    std::memcpy(&bytes[offset], &value.bits, size);
}

}  // namespace miscue::reference
