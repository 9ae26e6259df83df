// PTX ISA, "Integer Arithmetic Instructions", apart from those on bit fields.
#include <algorithm>

#include "simulator/ptx/values/integers.hpp"

namespace miscue::simulator::ptx::values {
namespace integer_ops {
namespace {

constexpr auto add = []<class T>(T a, T b) { return wrapping_sum(a, b); };
constexpr auto sub = []<class T>(T a, T b) { return wrapping_difference(a, b); };
constexpr auto neg = []<class T>(T a) { return wrapping_difference(T{0}, a); };
constexpr auto abs = []<class T>(T a) { return a < 0 ? neg(a) : a; };
constexpr auto min = []<class T>(T a, T b) { return a < b ? a : b; };
constexpr auto max = []<class T>(T a, T b) { return a > b ? a : b; };
constexpr auto min_relu = []<class T>(T a, T b) { return max(min(a, b), T{0}); };
constexpr auto max_relu = []<class T>(T a, T b) { return max(max(a, b), T{0}); };
constexpr auto sad = []<class T>(T a, T b, T c) { return add(c, sub(max(a, b), min(a, b))); };

constexpr auto mul_lo = []<class T>(T a, T b) { return low_product(a, b); };
constexpr auto mul_hi = []<class T>(T a, T b) { return high_product(a, b); };
constexpr auto mul_wide = []<class T>(T a, T b) { return static_cast<Twice<T>>(a) * b; };
constexpr auto mad_lo = []<class T>(T a, T b, T c) { return add(mul_lo(a, b), c); };
constexpr auto mad_hi = []<class T>(T a, T b, T c) { return add(mul_hi(a, b), c); };
constexpr auto mad_wide = []<class T>(T a, T b, Twice<T> c) { return add(mul_wide(a, b), c); };

// PTX leaves division by zero open; the host would trap on it, and on the lowest value over -1.
constexpr auto div = []<class T>(T a, T b) -> T {
    if (b == 0) return static_cast<T>(-1);
    if (std::is_signed_v<T> && b == static_cast<T>(-1)) return neg(a);
    return a / b;
};
constexpr auto rem = []<class T>(T a, T b) -> T {
    return b == 0 ? static_cast<T>(-1) : sub(a, mul_lo(div(a, b), b));
};

S32 saturated(S64 value) {
    return static_cast<S32>(clamped_to({32, true}, value));
}

S32 add_sat(S32 a, S32 b) {
    return saturated(S64{a} + b);
}

S32 sub_sat(S32 a, S32 b) {
    return saturated(S64{a} - b);
}

S32 mad_hi_sat(S32 a, S32 b, S32 c) {
    return add_sat(mul_hi(a, b), c);
}

/// Bits 0 to 31 of the 48-bit product, or with `.hi` bits 16 to 47.
U32 mul24(U32 a, U32 b, Modifiers m) {
    const bool is_signed = m.type().is_signed();
    const S64 product = packed_integer(a, 0, 24, is_signed) * packed_integer(b, 0, 24, is_signed);
    return static_cast<U32>(m.has(Flag::hi) ? product >> 16 : product);
}

U32 mad24(U32 a, U32 b, U32 c, Modifiers m) {
    const U32 product = mul24(a, b, m);
    return m.has(Flag::sat) ? add_sat(static_cast<S32>(product), static_cast<S32>(c)) : product + c;
}

/// `dp4a` and `dp2a`: the elements of `a` times as many bytes of `b`.
template <int elements>
U32 dot_product(U32 a, U32 b, U32 c, Modifiers m) {
    constexpr int bits = 32 / elements;
    const U32 bytes = m.has(Flag::hi) ? b >> 16 : b;
    for (int index = 0; index < elements; ++index) {
        c += extended(a >> (index * bits), bits, m.type(0).is_signed()) *
             extended(bytes >> (index * 8), 8, m.type(1).is_signed());
    }
    return c;
}

template <auto function, class Half>
U32 on_16x2(U32 a, U32 b) {
    const U32 low = static_cast<U16>(function(static_cast<Half>(a), static_cast<Half>(b)));
    const U32 high =
        static_cast<U16>(function(static_cast<Half>(a >> 16), static_cast<Half>(b >> 16)));
    return low | high << 16;
}

constexpr auto table = std::to_array<Instruction>({
    {"add u16|u32|u64|s16|s32|s64", "A <- A A", any_width<add>},
    {"add sat s32", "A <- A A", vectorised<add_sat>},
    {"add u16x2|s16x2", "A <- A A", vectorised<on_16x2<add, U16>>},
    {"sub u16|u32|u64|s16|s32|s64", "A <- A A", any_width<sub>},
    {"sub sat s32", "A <- A A", vectorised<sub_sat>},
    {"mul lo u16|u32|u64|s16|s32|s64", "A <- A A", any_width<mul_lo>},
    {"mul hi u16|u32|u64|s16|s32|s64", "A <- A A", any_integer<mul_hi>},
    {"mul wide u16|u32|s16|s32", "2A <- A A", one_of<mul_wide, U16, S16, U32, S32>},
    {"mad lo u16|u32|u64|s16|s32|s64", "A <- A A A", any_width<mad_lo>},
    {"mad hi u16|u32|u64|s16|s32|s64", "A <- A A A", any_integer<mad_hi>},
    {"mad hi sat s32", "A <- A A A", serial<mad_hi_sat>},
    {"mad wide u16|u32|s16|s32", "2A <- A A 2A", one_of<mad_wide, U16, S16, U32, S32>},
    {"mul24 lo|hi u32|s32", "A <- A A", vectorised<mul24>},
    {"mad24 lo|hi u32|s32", "A <- A A A", serial<mad24>},
    {"mad24 hi sat s32", "A <- A A A", serial<mad24>},
    {"sad u16|u32|u64|s16|s32|s64", "A <- A A A", any_integer<sad>},
    {"div u16|u32|u64|s16|s32|s64", "A <- A A", any_integer<div>},
    {"rem u16|u32|u64|s16|s32|s64", "A <- A A", any_integer<rem>},
    {"abs s16|s32|s64", "A <- A", one_of<abs, S16, S32, S64>},
    {"neg s16|s32|s64", "A <- A", one_of<neg, S16, S32, S64>},
    {"min u16|u32|u64|s16|s32|s64", "A <- A A", any_integer<min>},
    {"min u16x2", "A <- A A", vectorised<on_16x2<min, U16>>},
    {"min s16x2", "A <- A A", vectorised<on_16x2<min, S16>>},
    {"min relu s32", "A <- A A", one_of<min_relu, S32>},
    {"min relu s16x2", "A <- A A", vectorised<on_16x2<min_relu, S16>>},
    {"max u16|u32|u64|s16|s32|s64", "A <- A A", any_integer<max>},
    {"max u16x2", "A <- A A", vectorised<on_16x2<max, U16>>},
    {"max s16x2", "A <- A A", vectorised<on_16x2<max, S16>>},
    {"max relu s32", "A <- A A", one_of<max_relu, S32>},
    {"max relu s16x2", "A <- A A", vectorised<on_16x2<max_relu, S16>>},
    {"dp4a u32|s32 u32|s32", "b32 <- A B b32", vectorised<dot_product<4>>},
    {"dp2a lo|hi u32|s32 u32|s32", "b32 <- A B b32", vectorised<dot_product<2>>},
});

}  // namespace
}  // namespace integer_ops

std::span<const Instruction> integer_instructions() {
    return integer_ops::table;
}

}  // namespace miscue::simulator::ptx::values
