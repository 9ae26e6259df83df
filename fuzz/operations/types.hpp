// The scalar types of generated programs: their shapes, their spellings and their notable values.
#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>

#include "fuzz/operations/random.hpp"

namespace miscue::fuzz {

enum class Type : std::uint8_t {
    boolean,
    i8,
    u8,
    i16,
    u16,
    i32,
    u32,
    i64,
    u64,
    f16,
    bf16,
    f32,
    f64
};

/// A value's own bits, with zeros above them.
using Bits = std::uint64_t;

struct TypeInfo {
    std::string_view name;      ///< As in the names of operations.
    std::string_view spelling;  ///< In CUDA C++.
    unsigned width = 0;         ///< In bits; 1 for `bool`.
    bool is_signed = false;     ///< Only of integers.
    unsigned fraction = 0;      ///< A float's stored fraction bits; 0 for any other type.
    std::string_view header;    ///< What to include for it, if anything.
};

inline constexpr std::array<TypeInfo, 13> type_table{{
    {"bool", "bool", 1, false, 0, ""},
    {"i8", "signed char", 8, true, 0, ""},
    {"u8", "unsigned char", 8, false, 0, ""},
    {"i16", "short", 16, true, 0, ""},
    {"u16", "unsigned short", 16, false, 0, ""},
    {"i32", "int", 32, true, 0, ""},
    {"u32", "unsigned", 32, false, 0, ""},
    {"i64", "long long", 64, true, 0, ""},
    {"u64", "unsigned long long", 64, false, 0, ""},
    {"f16", "__half", 16, false, 10, "cuda_fp16.h"},
    {"bf16", "__nv_bfloat16", 16, false, 7, "cuda_bf16.h"},
    {"f32", "float", 32, false, 23, ""},
    {"f64", "double", 64, false, 52, ""},
}};

inline constexpr std::array integer_types{Type::i8,  Type::u8,  Type::i16, Type::u16,
                                          Type::i32, Type::u32, Type::i64, Type::u64};
inline constexpr std::array float_types{Type::f16, Type::bf16, Type::f32, Type::f64};
inline constexpr std::array all_types{Type::boolean, Type::i8,  Type::u8,  Type::i16, Type::u16,
                                      Type::i32,     Type::u32, Type::i64, Type::u64, Type::f16,
                                      Type::bf16,    Type::f32, Type::f64};

constexpr const TypeInfo& info_of(Type type) {
    return type_table[static_cast<std::size_t>(type)];
}
constexpr std::string_view name_of(Type type) {
    return info_of(type).name;
}
constexpr std::string_view spelling_of(Type type) {
    return info_of(type).spelling;
}
constexpr std::string_view header_of(Type type) {
    return info_of(type).header;
}
constexpr unsigned width_of(Type type) {
    return info_of(type).width;
}
/// In bytes.
constexpr unsigned size_of(Type type) {
    return (width_of(type) + 7) / 8;
}
constexpr bool is_signed(Type type) {
    return info_of(type).is_signed;
}
constexpr bool is_float(Type type) {
    return info_of(type).fraction != 0;
}
constexpr bool is_integer(Type type) {
    return type != Type::boolean && !is_float(type);
}

/// The width is 8, 16, 32 or 64.
constexpr Type integer_type(unsigned width, bool with_sign) {
    for (const Type type : integer_types) {
        if (width_of(type) == width && is_signed(type) == with_sign) return type;
    }
    return Type::i32;
}

constexpr Bits mask_of(Type type) {
    return ~Bits{0} >> (64 - width_of(type));
}
constexpr Bits top_bit_of(Type type) {
    return Bits{1} << (width_of(type) - 1);
}
/// Of an integer type.
constexpr Bits lowest_of(Type type) {
    return is_signed(type) ? top_bit_of(type) : 0;
}
constexpr Bits highest_of(Type type) {
    return mask_of(type) ^ lowest_of(type);
}

/// An integer's bits, extended to 64 as its sign asks.
constexpr std::int64_t extended(Type type, Bits bits) {
    return static_cast<std::int64_t>((bits ^ lowest_of(type)) - lowest_of(type));
}

/// Of a float type.
constexpr Bits infinity_of(Type type) {
    return top_bit_of(type) - (Bits{1} << info_of(type).fraction);
}

/// False for every integer.
constexpr bool is_nan(Type type, Bits bits) {
    return is_float(type) && (bits & (top_bit_of(type) - 1)) > infinity_of(type);
}

/// Equal bits, or both NaN.
constexpr bool same_value(Type type, Bits a, Bits b) {
    return a == b || (is_nan(type, a) && is_nan(type, b));
}

/// The value of a float, which a double always holds exactly.
double real_of(Type type, Bits bits);
/// The nearest float of the type.
Bits bits_of_real(Type type, double value);

/// An expression for device code of exactly this type and value, such as `7u`, `(short)-3` or
/// `1.5f`. Infinities, NaNs, subnormals and 16-bit floats are calls, so not constant expressions.
std::string literal(Type type, Bits bits);

/// Whether an expression can be an operand with no parentheses: a name, a number or one call.
bool binds_tightly(std::string_view expression);

/// Values at which operations on the type change their behaviour, in a fixed order.
std::span<const Bits> boundary_values(Type type);

/// A mix of boundary values, small numbers, words whose lanes are boundary values, and any bits.
/// A float may be a quiet NaN, but never a signalling one.
Bits random_value(Type type, Random& random);

}  // namespace miscue::fuzz
