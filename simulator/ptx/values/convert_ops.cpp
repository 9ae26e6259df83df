// PTX ISA, "cvt", between scalar types. Each kind of conversion has a general function, and
// vectorised ones for the types that programs mostly use.
#include "simulator/math/conversion.hpp"
#include "simulator/ptx/values/floats.hpp"
#include "simulator/ptx/values/integers.hpp"

namespace miscue::simulator::ptx::values {
namespace convert_ops {
namespace {

template <class Word>
Word extended_as(const TypeInfo& type, Word a) {
    return extended(a, type.bits, type.is_signed());
}

math::IntegerFormat integer_format(const TypeInfo& type) {
    return {type.bits, type.is_signed()};
}

template <auto function, class To, class From>
To between_rows(From a, Modifiers m) {
    return static_cast<To>(function(a, m));
}

/// For `U64 function(U64, Modifiers)`, whatever the widths of the two types.
template <auto function>
Routine any_rows(Modifiers m) {
    if (m.type(0).bits == 64) {
        return m.type(1).bits == 64 ? serial<between_rows<function, U64, U64>>()
                                    : serial<between_rows<function, U64, U32>>();
    }
    return m.type(1).bits == 64 ? serial<between_rows<function, U32, U64>>()
                                : serial<between_rows<function, U32, U32>>();
}

// Integer to integer.

template <class To, class From>
To resize(From a, Modifiers m) {
    using Wider = std::common_type_t<To, From>;
    return extended_as(m.type(0), static_cast<To>(extended_as<Wider>(m.type(1), a)));
}

Routine integer_to_integer(Modifiers m) {
    const bool from_wide = m.type(1).bits == 64;
    if (m.type(0).bits == 64) {
        return from_wide ? vectorised<resize<U64, U64>>() : vectorised<resize<U64, U32>>();
    }
    return from_wide ? vectorised<resize<U32, U64>>() : vectorised<resize<U32, U32>>();
}

U64 resize_saturating(U64 a, Modifiers m) {
    const math::IntegerFormat to = integer_format(m.type(0));
    const U64 value = extended_as(m.type(1), a);
    const bool negative = m.type(1).is_signed() && static_cast<S64>(value) < 0;
    if (negative) return to.is_signed ? std::max(value, to.lowest()) : 0;
    return std::min(value, to.highest());
}

// Integer to float.

U64 float_from_integer(U64 a, Modifiers m) {
    const U64 value = extended_as(m.type(1), a);
    return clamped(m, m.format(),
                   math::from_integer(m.format(), value, m.type(1).is_signed(), m.rounding));
}

double f64_from_word(U32 a, Modifiers m) {
    // Vector hardware converts only signed words.
    const U32 offset = m.type(1).is_signed() ? 0 : 1U << 31;
    return static_cast<double>(static_cast<S32>(extended_as(m.type(1), a) - offset)) + offset;
}

float f32_from_word(U32 a, Modifiers m) {
    return math::host::narrow(f64_from_word(a, m), m.rounding);
}

template <class F>
F nearest_to_wide(U64 a, Modifiers m) {
    return m.type(1).is_signed() ? static_cast<F>(static_cast<S64>(a)) : static_cast<F>(a);
}

Routine integer_to_float(Modifiers m) {
    const bool single = m.types[0] == Type::f32;
    if (m.type(0).bits >= 32 && !m.has(Flag::sat)) {
        if (m.type(1).bits < 64) {
            return single ? vectorised<f32_from_word>() : vectorised<f64_from_word>();
        }
        if (m.rounding == Rounding::nearest_even) {
            return single ? serial<nearest_to_wide<float>>() : serial<nearest_to_wide<double>>();
        }
    }
    return any_rows<float_from_integer>(m);
}

// Float to integer.

/// PTX ISA, "cvt": `.ftz` acts only on a source or result of type f32.
Bits float_source(U64 a, Modifiers m) {
    return m.types[1] == Type::f32 ? flushed_if_ftz(m, math::f32, a) : m.type(1).element(a, 0);
}

/// PTX ISA, "cvt": a NaN gives zero, unless either type has 64 bits.
U64 integer_for_nan(Modifiers m) {
    const bool wide = m.type(0).bits == 64 || m.type(1).bits == 64;
    return extended_as(m.type(0), static_cast<U64>(wide) << (m.type(0).bits - 1));
}

U64 integer_from_float(U64 a, Modifiers m) {
    if (m.format(1).is_nan(a)) return integer_for_nan(m);
    return math::to_integer(integer_format(m.type(0)), m.format(1), float_source(a, m), m.rounding);
}

U32 word_from_f64(double a, Modifiers m) {
    const math::IntegerFormat to = integer_format(m.type(0));
    const auto lowest = static_cast<double>(static_cast<S64>(to.lowest()));
    const auto highest = static_cast<double>(static_cast<S64>(to.highest()));
    const auto if_nan = static_cast<double>(static_cast<S64>(integer_for_nan(m)));
    double value = math::host::round_to_integral(a, m.rounding);
    value = value > lowest ? value : lowest;
    value = value < highest ? value : highest;
    // Adding this leaves the integer, signed or not, in the low bits of the fraction.
    return static_cast<U32>(std::bit_cast<U64>((std::isnan(a) ? if_nan : value) + 0x1.8p52));
}

U32 word_from_f32(float a, Modifiers m) {
    return word_from_f64(flushed_if_ftz(m, a), m);
}

Routine float_to_integer(Modifiers m) {
    if (m.type(0).bits == 64 || m.type(1).bits < 32) return any_rows<integer_from_float>(m);
    return m.types[1] == Type::f32 ? vectorised<word_from_f32>() : vectorised<word_from_f64>();
}

// Float to float.

/// For any result but an f32, which `.ftz` would flush.
U64 float_from_float(U64 a, Modifiers m) {
    const Format to = m.format(0);
    const Bits source = float_source(a, m);
    if (m.has(Flag::integral))
        return clamped(m, to, math::round_to_integral(to, source, m.rounding));
    return clamped(m, to, math::convert(to, m.format(1), source, {m.rounding}));
}

float unchanged(Modifiers /*unused*/, float a) {
    return a;
}

template <class F>
F integral(Modifiers m, F a) {
    return math::host::round_to_integral(a, m.rounding);
}

/// Unlike `clamped`, this leaves a NaN its payload, as a GPU does when it narrows an f64.
float saturated_if_sat(Modifiers m, float a) {
    const U32 sat = m.mask(Flag::sat);
    return std::bit_cast<float>((std::bit_cast<U32>(clamped(m, a)) & sat) |
                                (std::bit_cast<U32>(a) & ~sat));
}

double f64_from_f32(float a, Modifiers m) {
    return flushed_if_ftz(m, a);
}

float f32_from_f64(double a, Modifiers m) {
    // Doubled, a value at the edge is rounded with all its digits, as `math::Mode` describes.
    const float threshold = m.has(Flag::ftz) ? 2 * std::numeric_limits<float>::min() : 0;
    const bool tiny = std::fabs(math::host::narrow(2 * a, m.rounding)) < threshold;
    const float result = math::host::narrow(a, m.rounding);
    return saturated_if_sat(m, tiny ? std::copysign(0.0F, result) : result);
}

template <const Format& format>
float f32_from_half(U32 a, Modifiers m) {
    const float value = flushed_if_ftz(m, math::host::from_half<format>(a));
    return format == math::bf16 ? value : clamped(m, value);
}

template <const Format& format>
U32 half_from_f32(float a, Modifiers m) {
    return math::host::to_half<format>(clamped(m, flushed_if_ftz(m, a)));
}

constexpr auto general = any_rows<float_from_float>;
constexpr auto saturating = any_rows<resize_saturating>;

#define INTEGER "u8|u16|u32|u64|s8|s16|s32|s64"

constexpr auto table = std::to_array<Instruction>({
    {"cvt " INTEGER " " INTEGER, "A <- B", integer_to_integer},
    // `.sat` is legal only where it can matter.
    {"cvt sat u8|u16|u32|u64 s8|s16|s32|s64", "A <- B", saturating},
    {"cvt sat u8 u16|u32|u64", "A <- B", saturating},
    {"cvt sat u16 u32|u64", "A <- B", saturating},
    {"cvt sat u32 u64", "A <- B", saturating},
    {"cvt sat s8 u8|u16|u32|u64|s16|s32|s64", "A <- B", saturating},
    {"cvt sat s16 u16|u32|u64|s32|s64", "A <- B", saturating},
    {"cvt sat s32 u32|u64|s64", "A <- B", saturating},
    {"cvt sat s64 u64", "A <- B", saturating},

    {"cvt rn|rz|rm|rp [ftz] [sat] f32 " INTEGER, "A <- B", integer_to_float},
    {"cvt rn|rz|rm|rp [sat] f16|f64 " INTEGER, "A <- B", integer_to_float},
    {"cvt rn|rz|rm|rp bf16 " INTEGER, "A <- B", integer_to_float},

    {"cvt rni|rzi|rmi|rpi [ftz] [sat] " INTEGER " f32", "A <- B", float_to_integer},
    {"cvt rni|rzi|rmi|rpi [sat] " INTEGER " f16|f64", "A <- B", float_to_integer},
    {"cvt rni|rzi|rmi|rpi " INTEGER " bf16", "A <- B", float_to_integer},

    {"cvt [rni|rzi|rmi|rpi] [sat] f16 f16", "A <- B", general},
    {"cvt [rn|rz|rm|rp] f16 bf16", "A <- B", general},
    {"cvt rn [ftz] [sat] f16 f32", "A <- B", vectorised<half_from_f32<math::f16>>},
    {"cvt rz|rm|rp [ftz] [sat] f16 f32", "A <- B", general},
    {"cvt rn|rz|rm|rp [sat] f16 f64", "A <- B", general},

    {"cvt [rni|rzi|rmi|rpi] bf16 bf16", "A <- B", general},
    {"cvt [rn|rz|rm|rp] bf16 f16", "A <- B", general},
    {"cvt rn [ftz] bf16 f32", "A <- B", vectorised<half_from_f32<math::bf16>>},
    {"cvt rz|rm|rp [ftz] bf16 f32", "A <- B", general},
    {"cvt rn|rz|rm|rp bf16 f64", "A <- B", general},

    {"cvt [ftz] [sat] f32 f16", "A <- B", vectorised<f32_from_half<math::f16>>},
    {"cvt [ftz] f32 bf16", "A <- B", vectorised<f32_from_half<math::bf16>>},
    {"cvt [ftz] [sat] f32 f32", "A <- B", on_f32<unchanged>},
    {"cvt rni|rzi|rmi|rpi [ftz] [sat] f32 f32", "A <- B", on_f32<integral<float>>},
    {"cvt rn|rz|rm|rp [ftz] [sat] f32 f64", "A <- B", vectorised<f32_from_f64>},

    {"cvt [sat] f64 f16", "A <- B", general},
    {"cvt f64 bf16", "A <- B", general},
    {"cvt [ftz] f64 f32", "A <- B", vectorised<f64_from_f32>},
    {"cvt [ftz] sat f64 f32", "A <- B", general},
    {"cvt [sat] f64 f64", "A <- B", general},
    {"cvt rni|rzi|rmi|rpi f64 f64", "A <- B", on_f64<integral<double>>},
    {"cvt rni|rzi|rmi|rpi sat f64 f64", "A <- B", general},
});

#undef INTEGER

}  // namespace
}  // namespace convert_ops

std::span<const Instruction> convert_instructions() {
    return convert_ops::table;
}

}  // namespace miscue::simulator::ptx::values
