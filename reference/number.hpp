// A value whose type is known only at run time.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>

#include "base/launch/launch.hpp"
#include "base/launch/scalar.hpp"

namespace miscue::reference {

/// A mask of the lowest `width` bits, from 1 to 64.
constexpr std::uint64_t low_bits(std::size_t width) {
    return ~std::uint64_t{0} >> (64 - width);
}

/// The lowest `width` bits, extended with zeros or with the highest of them.
constexpr std::uint64_t extend_bits(std::uint64_t bits, std::size_t width, bool is_signed) {
    const bool negative = is_signed && (bits >> (width - 1) & 1) != 0;
    return negative ? bits | ~low_bits(width) : bits & low_bits(width);
}

struct Number {
    Scalar type = Scalar::u8;
    std::uint64_t bits = 0;  ///< Zero above the type's width.

    /// The number that has the low bits of `bits`: an integer wraps around.
    static Number from_bits(Scalar type, std::uint64_t bits);
    /// The float nearest to `value`, with ties to even.
    static Number from_real(Scalar type, double value);
    /// The ends of the type's range; for a float, the infinities.
    static Number lowest(Scalar type);
    static Number highest(Scalar type);

    /// An integer's bits, extended by its sign if it has one.
    [[nodiscard]] std::uint64_t extended() const;
    /// A float's value.
    [[nodiscard]] double real() const { return float_value(type, bits); }
    /// As a C++ cast, from an integer to any type or from a float to a float.
    [[nodiscard]] Number as(Scalar target) const;
    [[nodiscard]] std::string text() const;

    bool operator==(const Number&) const = default;
};

/// By value. Both must have the same type.
bool operator<(Number left, Number right);

/// These throw `std::out_of_range` unless the whole number lies within `bytes`.
Number load(const Bytes& bytes, std::size_t offset, Scalar type);
void store(Bytes& bytes, std::size_t offset, Number value);

}  // namespace miscue::reference
