// The types that value instructions name.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string_view>

#include "simulator/math/format.hpp"

namespace miscue::simulator::ptx::values {

// clang-format off
enum class Type : std::uint8_t {
    pred, b16, b32, b64,
    u2, u4, u8, u16, u32, u64, u16x2,
    s2, s4, s8, s16, s32, s64, s16x2,
    f16, f16x2, bf16, bf16x2, tf32, f32, f32x2, f64,
    e4m3x2, e5m2x2, e2m3x2, e3m2x2, e2m1x2, ue8m0x2,
};
// clang-format on

enum class TypeKind : std::uint8_t { predicate, bits, unsigned_integer, signed_integer, floating };

struct TypeInfo {
    std::string_view name;
    TypeKind kind = TypeKind::bits;
    int bits = 0;  ///< Of all elements together.
    int elements = 1;
    math::Format format;  ///< Of one element, if it is a float.

    [[nodiscard]] constexpr bool is_float() const { return kind == TypeKind::floating; }
    [[nodiscard]] constexpr bool is_signed() const { return kind == TypeKind::signed_integer; }
    [[nodiscard]] constexpr int element_bits() const { return bits / elements; }
    [[nodiscard]] constexpr std::uint64_t element(std::uint64_t packed, int index) const {
        return (packed >> (index * element_bits())) & (~std::uint64_t{0} >> (64 - element_bits()));
    }
};

/// In the order of `Type`.
inline constexpr auto type_table = std::to_array<TypeInfo>({
    {"pred", TypeKind::predicate, 1},
    {"b16", TypeKind::bits, 16},
    {"b32", TypeKind::bits, 32},
    {"b64", TypeKind::bits, 64},
    {"u2", TypeKind::unsigned_integer, 2},
    {"u4", TypeKind::unsigned_integer, 4},
    {"u8", TypeKind::unsigned_integer, 8},
    {"u16", TypeKind::unsigned_integer, 16},
    {"u32", TypeKind::unsigned_integer, 32},
    {"u64", TypeKind::unsigned_integer, 64},
    {"u16x2", TypeKind::unsigned_integer, 32, 2},
    {"s2", TypeKind::signed_integer, 2},
    {"s4", TypeKind::signed_integer, 4},
    {"s8", TypeKind::signed_integer, 8},
    {"s16", TypeKind::signed_integer, 16},
    {"s32", TypeKind::signed_integer, 32},
    {"s64", TypeKind::signed_integer, 64},
    {"s16x2", TypeKind::signed_integer, 32, 2},
    {"f16", TypeKind::floating, 16, 1, math::f16},
    {"f16x2", TypeKind::floating, 32, 2, math::f16},
    {"bf16", TypeKind::floating, 16, 1, math::bf16},
    {"bf16x2", TypeKind::floating, 32, 2, math::bf16},
    {"tf32", TypeKind::floating, 32, 1, math::f32},  // Held as an f32 with a short fraction.
    {"f32", TypeKind::floating, 32, 1, math::f32},
    {"f32x2", TypeKind::floating, 64, 2, math::f32},
    {"f64", TypeKind::floating, 64, 1, math::f64},
    {"e4m3x2", TypeKind::floating, 16, 2, math::e4m3},
    {"e5m2x2", TypeKind::floating, 16, 2, math::e5m2},
    {"e2m3x2", TypeKind::floating, 16, 2, math::e2m3},
    {"e3m2x2", TypeKind::floating, 16, 2, math::e3m2},
    {"e2m1x2", TypeKind::floating, 8, 2, math::e2m1},
    {"ue8m0x2", TypeKind::bits, 16, 2},  // A bare exponent, which no `Format` describes.
});

constexpr const TypeInfo& info(Type type) {
    return type_table[static_cast<std::size_t>(type)];
}

constexpr std::optional<Type> find_type(std::string_view name) {
    for (std::size_t index = 0; index < type_table.size(); ++index) {
        if (type_table[index].name == name) return static_cast<Type>(index);
    }
    return std::nullopt;
}

}  // namespace miscue::simulator::ptx::values
