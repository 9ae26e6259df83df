// Integer operations are defined on whole numbers, in a type wide enough that nothing overflows.
#pragma once

#include "fuzz/operations/table.hpp"

namespace miscue::fuzz {

using Whole = __int128;
using UnsignedWhole = unsigned __int128;

/// What a meaning gives where there is no result.
inline constexpr Whole no_result = static_cast<Whole>(UnsignedWhole{1} << 127);

constexpr Whole whole_of(Type type, Bits bits) {
    return is_signed(type) ? Whole{extended(type, bits)} : Whole{bits};
}

constexpr bool holds(Type type, Whole value) {
    return whole_of(type, static_cast<Bits>(value) & mask_of(type)) == value;
}

/// The value of the type that is nearest.
Whole saturated(Type type, Whole value);

constexpr Whole magnitude_of(Whole value) {
    return value < 0 ? -value : value;
}

/// Modulo 2^128, which only two `unsigned long long` values can exceed.
constexpr Whole product_of(Whole a, Whole b) {
    return static_cast<Whole>(static_cast<UnsignedWhole>(a) * static_cast<UnsignedWhole>(b));
}

/// The values of the operands.
struct Wholes {
    Whole a = 0;
    Whole b = 0;
    Whole c = 0;
    Type type = Type::i32;  ///< Of `a`.

    [[nodiscard]] unsigned width() const { return width_of(type); }
    /// Of `a`.
    [[nodiscard]] Bits bits() const { return static_cast<Bits>(a) & mask_of(type); }
};

using IntegerMeaning = Whole (*)(const Wholes&);

/// What becomes of a value that the result's type does not hold.
enum class Overflow : std::uint8_t { wraps, undefined };

Evaluate on_integers(const Signature& signature, IntegerMeaning meaning,
                     Overflow overflow = Overflow::wraps);

/// Applies an operation to each lane of 32-bit operands, and packs the results.
Evaluate on_lanes(Type lane, std::size_t operand_count, Evaluate each);

Fit masked_by(std::uint32_t mask);
Fit with_bits(std::uint32_t bits);
Fit halved(Type type);

}  // namespace miscue::fuzz
