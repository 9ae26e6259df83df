// PTX ISA, "cvt", between scalar types.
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

template <class To, class From>
To resize(From a, Modifiers m) {
    using Wider = std::common_type_t<To, From>;
    return extended_as(m.type(0), static_cast<To>(extended_as<Wider>(m.type(1), a)));
}

U64 resize_saturating(U64 a, Modifiers m) {
    const math::IntegerFormat to{m.type(0).bits, m.type(0).is_signed()};
    const U64 value = extended_as(m.type(1), a);
    const bool negative = m.type(1).is_signed() && static_cast<S64>(value) < 0;
    if (negative) return to.is_signed ? std::max(value, to.lowest()) : 0;
    return std::min(value, to.highest());
}

/// PTX ISA, "cvt": `.ftz` acts only on a source or result of type f32.
Bits float_source(U64 a, Modifiers m) {
    const TypeInfo& from = m.type(1);
    return from.format == math::f32 ? flushed_if_ftz(from.format, a, m) : from.element(a, 0);
}

U64 integer_to_float(U64 a, Modifiers m) {
    const Format to = m.type(0).format;
    const U64 value = extended_as(m.type(1), a);
    return clamped_by(m, to, math::from_integer(to, value, m.type(1).is_signed(), m.rounding));
}

U64 float_to_integer(U64 a, Modifiers m) {
    const TypeInfo& to = m.type(0);
    const Format from = m.type(1).format;
    // PTX ISA, "cvt": a NaN gives zero, unless either type has 64 bits.
    if (from.is_nan(a) && (from == math::f64 || to.bits == 64)) {
        return extended_as(to, U64{1} << (to.bits - 1));
    }
    return math::to_integer({to.bits, to.is_signed()}, from, float_source(a, m), m.rounding);
}

U64 float_to_float(U64 a, Modifiers m) {
    const Format to = m.type(0).format;
    const Format from = m.type(1).format;
    const Bits source = float_source(a, m);
    const math::Mode mode{m.rounding, m.has(Flag::ftz) && to == math::f32};
    return clamped_by(m, to,
                      m.has(Flag::integral) ? math::round_to_integral(to, source, m.rounding)
                                            : math::convert(to, from, source, mode));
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

Routine select_resize(Modifiers m) {
    if (m.type(0).bits == 64) {
        return m.type(1).bits == 64 ? vectorised<resize<U64, U64>>()
                                    : vectorised<resize<U64, U32>>();
    }
    return m.type(1).bits == 64 ? vectorised<resize<U32, U64>>() : vectorised<resize<U32, U32>>();
}

constexpr auto table = std::to_array<Instruction>({
    {"cvt u8|u16|u32|u64|s8|s16|s32|s64 u8|u16|u32|u64|s8|s16|s32|s64", "A <- B", select_resize},
    {"cvt sat u8|u16|u32|u64 s8|s16|s32|s64", "A <- B", any_rows<resize_saturating>},
    {"cvt rn|rz|rm|rp f16|f32|f64 u8|u16|u32|u64|s8|s16|s32|s64", "A <- B",
     any_rows<integer_to_float>},
    {"cvt rni|rzi|rmi|rpi u8|u16|u32|u64|s8|s16|s32|s64 f16|f32|f64", "A <- B",
     any_rows<float_to_integer>},
    {"cvt [rni|rzi|rmi|rpi] [ftz] [sat] f32 f32", "A <- B", any_rows<float_to_float>},
    {"cvt [rni|rzi|rmi|rpi] [sat] f64 f64", "A <- B", any_rows<float_to_float>},
    {"cvt [ftz] [sat] f64 f32", "A <- B", any_rows<float_to_float>},
    {"cvt [ftz] [sat] f32 f16", "A <- B", any_rows<float_to_float>},
    {"cvt rn|rz|rm|rp [ftz] [sat] f32 f64", "A <- B", any_rows<float_to_float>},
    {"cvt rn|rz|rm|rp [ftz] [sat] f16 f32", "A <- B", any_rows<float_to_float>},
});

}  // namespace
}  // namespace convert_ops

std::span<const Instruction> convert_instructions() {
    return convert_ops::table;
}

}  // namespace miscue::simulator::ptx::values
