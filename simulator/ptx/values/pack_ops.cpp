// PTX ISA, "cvt" for packed and short float formats, and "cvt.pack".
#include "simulator/math/conversion.hpp"
#include "simulator/ptx/values/floats.hpp"
#include "simulator/ptx/values/integers.hpp"

namespace miscue::simulator::ptx::values {
namespace pack_ops {
namespace {

Bits converted(Modifiers m, Format to, Format from, Bits a) {
    Bits result = math::convert(to, from, a, {m.rounding});
    if (m.has(Flag::satfinite) && to.is_infinite(result)) {
        result = (result & to.sign_bit()) | to.largest();
    }
    return clamped(m, to, result);
}

Bits float_element(Modifiers m, Bits a) {
    return converted(m, m.format(0), m.format(1), a);
}

/// ue8m0 is a power of two with the bias of an f32, or with all bits set a NaN. It has no sign.
Bits ue8m0_from_float(Modifiers m, Bits a) {
    constexpr Bits nan = 0xff;
    const Format from = m.format(1);
    if (from.is_nan(a)) return nan;
    const Bits magnitude = from.magnitude(a);
    // Its lowest value, 2^-127, is a subnormal in the source's format.
    const bool rounds_up = m.rounding == Rounding::up && from.is_finite(a) &&
                           magnitude % from.smallest_normal() != 0 &&
                           magnitude > from.smallest_normal() / 2;
    const Bits exponent = (magnitude >> from.fraction_bits) + (rounds_up ? 1 : 0);
    return m.has(Flag::satfinite) ? std::min(exponent, nan - 1) : exponent;
}

Bits bf16_from_ue8m0(Modifiers /*unused*/, Bits a) {
    if (a == 0xff) return math::bf16.nan();
    return a == 0 ? math::bf16.smallest_normal() / 2 : a << math::bf16.fraction_bits;
}

U32 from_scalar(U32 a, Modifiers m) {
    return float_element(m, a);
}

/// The first source goes to the high element.
template <auto element>
U32 from_two(U32 high, U32 low, Modifiers m) {
    return element(m, high) << m.type(0).element_bits() | element(m, low);
}

template <auto element>
U32 from_pair(U32 a, Modifiers m) {
    return from_two<element>(m.type(1).element(a, 1), m.type(1).element(a, 0), m);
}

template <const Format& format>
U32 nearest_halves(float high, float low, Modifiers m) {
    return math::host::to_half<format>(clamped(m, high)) << 16 |
           math::host::to_half<format>(clamped(m, low));
}

Routine to_halves(Modifiers m) {
    if (m.rounding != Rounding::nearest_even || m.has(Flag::satfinite)) {
        return serial<from_two<float_element>>();
    }
    return m.format() == math::f16 ? vectorised<nearest_halves<math::f16>>()
                                   : vectorised<nearest_halves<math::bf16>>();
}

U32 to_tf32(U32 a, Modifiers m) {
    return converted(m, math::tf32, math::f32, a)
           << (math::f32.fraction_bits - math::tf32.fraction_bits);
}

/// Two saturated integers, below what fits of `rest`.
U32 pack_below(S32 high, S32 low, U32 rest, Modifiers m) {
    const int bits = m.type().bits;
    const auto field = [&](S32 a) {
        return extended<U64>(clamped_to({bits, m.type().is_signed()}, a), bits, false);
    };
    return static_cast<U32>((U64{rest} << bits | field(high)) << bits | field(low));
}

U32 pack(S32 high, S32 low, Modifiers m) {
    return pack_below(high, low, 0, m);
}

constexpr auto floats_from_two = serial<from_two<float_element>>;
constexpr auto floats_from_pair = serial<from_pair<float_element>>;

constexpr auto table = std::to_array<Instruction>({
    {"cvt rn|rz relu [satfinite] f16|bf16 f32", "A <- B", serial<from_scalar>},
    {"cvt rn|rz satfinite f16|bf16 f32", "A <- B", serial<from_scalar>},
    {"cvt rn|rz [relu] [satfinite] f16x2|bf16x2 f32", "A <- B B", to_halves},

    {"cvt rna [satfinite] tf32 f32", "A <- B", serial<to_tf32>},
    {"cvt rn|rz [relu] tf32 f32", "A <- B", serial<to_tf32>},
    {"cvt rn|rz satfinite [relu] tf32 f32", "A <- B", serial<to_tf32>, "sm_100"},

    {"cvt rn satfinite [relu] e4m3x2|e5m2x2 f32", "A <- B B", floats_from_two},
    {"cvt rn satfinite [relu] e4m3x2|e5m2x2 f16x2", "A <- B", floats_from_pair},
    {"cvt rn satfinite [relu] e4m3x2|e5m2x2 bf16x2", "A <- B", floats_from_pair, "sm_100a"},
    {"cvt rn [relu] f16x2 e4m3x2|e5m2x2", "A <- B", floats_from_pair},

    {"cvt rn satfinite [relu] e2m3x2|e3m2x2|e2m1x2 f32", "A <- B B", floats_from_two, "sm_100a"},
    {"cvt rn satfinite [relu] e2m3x2|e3m2x2|e2m1x2 f16x2|bf16x2", "A <- B", floats_from_pair,
     "sm_100a"},
    {"cvt rn [relu] f16x2 e2m3x2|e3m2x2|e2m1x2", "A <- B", floats_from_pair, "sm_100a"},

    {"cvt rz|rp [satfinite] ue8m0x2 f32", "A <- B B", serial<from_two<ue8m0_from_float>>,
     "sm_100a"},
    {"cvt rz|rp [satfinite] ue8m0x2 bf16x2", "A <- B", serial<from_pair<ue8m0_from_float>>,
     "sm_100a"},
    {"cvt rn bf16x2 ue8m0x2", "A <- B", serial<from_pair<bf16_from_ue8m0>>, "sm_100a"},

    {"cvt pack sat u16|s16 s32", "u32 <- B B", serial<pack>},
    {"cvt pack sat u2|s2|u4|s4|u8|s8 s32 b32", "u32 <- B B C", serial<pack_below>},
});

}  // namespace
}  // namespace pack_ops

std::span<const Instruction> pack_instructions() {
    return pack_ops::table;
}

}  // namespace miscue::simulator::ptx::values
