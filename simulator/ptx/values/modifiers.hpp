// The suffixes of an opcode, decoded into the 64 bits of `ValueOp::detail`.
#pragma once

#include <array>
#include <cstdint>
#include <type_traits>

#include "simulator/math/format.hpp"
#include "simulator/ptx/values/type.hpp"

namespace miscue::simulator::ptx::values {

struct Opcode;

enum class Flag : std::uint16_t {
    ftz = 1U << 0,
    sat = 1U << 1,
    relu = 1U << 2,
    satfinite = 1U << 3,
    keep_nan = 1U << 4,  ///< `.NaN`
    xorsign = 1U << 5,
    abs = 1U << 6,
    integral = 1U << 7,  ///< `.rni`, `.rzi`, `.rmi` or `.rpi`
    hi = 1U << 8,
    clamp = 1U << 9,
    shiftamt = 1U << 10,
};

/// How two values can compare. A comparison such as `.leu` is the set for which it holds.
namespace order {
inline constexpr std::uint8_t less = 1;
inline constexpr std::uint8_t equal = 2;
inline constexpr std::uint8_t greater = 4;
inline constexpr std::uint8_t unordered = 8;
}  // namespace order

template <class T>
constexpr bool satisfies(T a, T b, std::uint8_t orders) {
    // Masks rather than branches, so that one vectorised loop serves every comparison.
    std::uint32_t found = std::is_integral_v<T> ? order::greater : order::unordered;
    if constexpr (!std::is_integral_v<T>) found = a > b ? order::greater : found;
    found = a < b ? order::less : found;
    found = a == b ? order::equal : found;
    return (found & orders) != 0;
}

/// Modifiers of which an opcode has at most one.
// clang-format off
enum class Choice : std::uint8_t {
    none,
    with_and, with_or, with_xor,                                // set, setp
    f4e, b4e, rc8, ecl, ecr, rc16,                              // prmt
    finite, infinite, number, notanumber, normal, subnormal,    // testp
    then_add,                                                   // video instructions
};
// clang-format on

struct Modifiers {
    std::uint16_t flags = 0;
    math::Rounding rounding = math::Rounding::nearest_even;
    std::uint8_t orders = 0;
    Choice choice = Choice::none;
    std::array<Type, 3> types{};  ///< In the order of the opcode.

    [[nodiscard]] constexpr bool has(Flag flag) const {
        return (flags & static_cast<std::uint16_t>(flag)) != 0;
    }
    /// All ones if `flag` is set. Loops that use a mask vectorise where a condition stops them.
    template <class Word = std::uint32_t>
    [[nodiscard]] constexpr Word mask(Flag flag) const {
        return -static_cast<Word>(has(flag));
    }
    [[nodiscard]] constexpr math::Mode mode() const { return {rounding, has(Flag::ftz)}; }
    [[nodiscard]] constexpr const TypeInfo& type(std::size_t index = 0) const {
        return info(types[index]);
    }
    [[nodiscard]] constexpr math::Format format(std::size_t index = 0) const {
        return type(index).format;
    }
};

/// `opcode` must match a row of the table. Modifiers that only tell rows apart leave no trace.
Modifiers decode_modifiers(const Opcode& opcode);

}  // namespace miscue::simulator::ptx::values
