// PTX ISA, "Comparison and Selection Instructions" and "Half Precision Comparison Instructions".
#include "simulator/ptx/values/floats.hpp"
#include "simulator/ptx/values/integers.hpp"

namespace miscue::simulator::ptx::values {
namespace compare_ops {
namespace {

/// `p|q`: a comparison and its opposite, or the comparisons of the low and the high elements.
using Predicates = std::pair<bool, bool>;

constexpr auto compare = []<class T>(T a, T b, Modifiers m) {
    const bool holds = satisfies(a, b, m.orders);
    return Predicates{holds, !holds};
};

Predicates compare_f32(float a, float b, Modifiers m) {
    return compare(flushed_if_ftz(m, a), flushed_if_ftz(m, b), m);
}

Predicates compare_f64(double a, double b, Modifiers m) {
    return compare(a, b, m);
}

template <const Format& format>
Predicates compare_halves(U32 a, U32 b, Modifiers m) {
    const auto holds = [&](int element) {
        return satisfies(half_source<format>(m, a, element), half_source<format>(m, b, element),
                         m.orders);
    };
    return {holds(0), holds(1)};
}

template <const Format& format>
Predicates compare_half(U32 a, U32 b, Modifiers m) {
    return compare(half_source<format>(m, a, 0), half_source<format>(m, b, 0), m);
}

template <const Format& format>
Routine comparison_of_halves(const TypeInfo& type) {
    return type.elements == 2 ? vectorised<compare_halves<format>>()
                              : vectorised<compare_half<format>>();
}

Routine comparison_of(const TypeInfo& type) {
    if (!type.is_float()) return for_type<compare, U16, S16, U32, S32, U64, S64>(type);
    if (type.format == math::f32) return vectorised<compare_f32>();
    if (type.format == math::f64) return vectorised<compare_f64>();
    return type.format == math::f16 ? comparison_of_halves<math::f16>(type)
                                    : comparison_of_halves<math::bf16>(type);
}

Routine setp(Modifiers m) {
    return comparison_of(m.type());
}

// The other forms of `setp` and `set` are steps after the plain `setp`, on whole rows.

U32 combined(U32 holds, Choice choice, U32 other) {
    if (choice == Choice::with_and) return holds & other;
    return choice == Choice::with_or ? holds | other : holds ^ other;
}

/// The lanes of `p` and `q`, from the rows `a`, `b` and, if the opcode combines, `c`.
std::array<U32, 2> predicate_rows(ValueFunction plain_setp, void* const* sources, U64 detail,
                                  const ValueContext& context) {
    std::array<U32, 2> masks{};
    const std::array<void*, 4> rows{masks.data(), &masks[1], sources[0], sources[1]};
    plain_setp(rows.data(), detail, context);
    const Choice choice = std::bit_cast<Modifiers>(detail).choice;
    if (choice == Choice::none) return masks;
    for (U32& mask : masks) mask = combined(mask, choice, *static_cast<const U32*>(sources[2]));
    return masks;
}

template <Variant variant>
void run_combining_setp(void* const* rows, U64 detail, const ValueContext& context) {
    const Routine plain = setp(std::bit_cast<Modifiers>(detail));
    const auto [p, q] = predicate_rows(plain.*variant, rows + 2, detail, context);
    *static_cast<U32*>(rows[0]) = p;
    *static_cast<U32*>(rows[1]) = q;
}

Routine combining_setp(Modifiers /*unused*/) {
    return {run_combining_setp<&Routine::portable>, run_combining_setp<&Routine::vector>};
}

/// What `set` writes for truth: 1.0 in a float, and all ones in an integer.
U32 truth_values(bool p, bool q, Modifiers m) {
    const U32 element = m.type(0).is_float() ? static_cast<U32>(m.format(0).one()) : ~0U;
    const bool packed = m.type(1).elements == 2;
    const U32 if_p = packed ? element & 0xffff : element;
    const U32 if_q = packed ? element << 16 : 0;
    return extended((p ? if_p : 0) | (q ? if_q : 0), m.type(0).bits, m.type(0).is_signed());
}

template <Variant variant>
void run_set(void* const* rows, U64 detail, const ValueContext& context) {
    const Routine plain = comparison_of(std::bit_cast<Modifiers>(detail).type(1));
    auto masks = predicate_rows(plain.*variant, rows + 1, detail, context);
    const std::array<void*, 3> mask_rows{rows[0], masks.data(), &masks[1]};
    (vectorised<truth_values>().*variant)(mask_rows.data(), detail, context);
}

Routine set(Modifiers /*unused*/) {
    return {run_set<&Routine::portable>, run_set<&Routine::vector>};
}

constexpr auto selp = []<class T>(T a, T b, bool c) { return c ? a : b; };
constexpr auto slct_s32 = []<class T>(T a, T b, S32 c) { return c >= 0 ? a : b; };
constexpr auto slct_f32 = []<class T>(T a, T b, float c, Modifiers m) {
    return flushed_if_ftz(m, c) >= 0 ? a : b;
};

#define BITS "eq|ne"
#define SIGNED BITS "|lt|le|gt|ge"
#define UNSIGNED SIGNED "|lo|ls|hi|hs"
#define FLOAT SIGNED "|equ|neu|ltu|leu|gtu|geu|num|nan"
#define SCALAR "b16|b32|b64|u16|u32|u64|s16|s32|s64|f32|f64"

constexpr auto table = std::to_array<Instruction>({
    {"setp " BITS " b16|b32|b64", "pred |pred <- A A", setp},
    {"setp " SIGNED " s16|s32|s64", "pred |pred <- A A", setp},
    {"setp " UNSIGNED " u16|u32|u64", "pred |pred <- A A", setp},
    {"setp " FLOAT " [ftz] f32|f16|f16x2", "pred |pred <- A A", setp},
    {"setp " FLOAT " f64|bf16|bf16x2", "pred |pred <- A A", setp},

    {"setp " BITS " and|or|xor b16|b32|b64", "pred |pred <- A A pred", combining_setp},
    {"setp " SIGNED " and|or|xor s16|s32|s64", "pred |pred <- A A pred", combining_setp},
    {"setp " UNSIGNED " and|or|xor u16|u32|u64", "pred |pred <- A A pred", combining_setp},
    {"setp " FLOAT " and|or|xor [ftz] f32|f16|f16x2", "pred |pred <- A A pred", combining_setp},
    {"setp " FLOAT " and|or|xor f64|bf16|bf16x2", "pred |pred <- A A pred", combining_setp},

    {"set " BITS " u32|s32|f32 b16|b32|b64", "A <- B B", set},
    {"set " SIGNED " u32|s32|f32 s16|s32|s64", "A <- B B", set},
    {"set " UNSIGNED " u32|s32|f32 u16|u32|u64", "A <- B B", set},
    {"set " FLOAT " [ftz] u32|s32|f32 f32", "A <- B B", set},
    {"set " FLOAT " u32|s32|f32 f64", "A <- B B", set},
    {"set " FLOAT " [ftz] u16|s16|u32|s32|f16 f16", "A <- B B", set},
    {"set " FLOAT " [ftz] u32|s32|f16x2 f16x2", "A <- B B", set},
    {"set " FLOAT " u16|s16|u32|s32|bf16 bf16", "A <- B B", set},
    {"set " FLOAT " u32|s32|bf16x2 bf16x2", "A <- B B", set},

    {"set " BITS " and|or|xor u32|s32|f32 b16|b32|b64", "A <- B B pred", set},
    {"set " SIGNED " and|or|xor u32|s32|f32 s16|s32|s64", "A <- B B pred", set},
    {"set " UNSIGNED " and|or|xor u32|s32|f32 u16|u32|u64", "A <- B B pred", set},
    {"set " FLOAT " and|or|xor [ftz] u32|s32|f32 f32", "A <- B B pred", set},
    {"set " FLOAT " and|or|xor u32|s32|f32 f64", "A <- B B pred", set},

    {"selp " SCALAR, "A <- A A pred", any_width<selp>},
    {"slct " SCALAR " s32", "A <- A A B", any_width<slct_s32>},
    {"slct [ftz] " SCALAR " f32", "A <- A A B", any_width<slct_f32>},
});

#undef BITS
#undef SIGNED
#undef UNSIGNED
#undef FLOAT
#undef SCALAR

}  // namespace
}  // namespace compare_ops

std::span<const Instruction> compare_instructions() {
    return compare_ops::table;
}

}  // namespace miscue::simulator::ptx::values
