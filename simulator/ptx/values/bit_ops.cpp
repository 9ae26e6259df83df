// PTX ISA, "Logic and Shift Instructions", the instructions on bit fields, and `prmt`.
#include <algorithm>
#include <bit>
#include <functional>

#include "simulator/math/permute.hpp"
#include "simulator/ptx/values/integers.hpp"

namespace miscue::simulator::ptx::values {
namespace bit_ops {
namespace {

constexpr U32 not_found = ~0U;

constexpr auto bit_and = []<class T>(T a, T b) -> T { return a & b; };
constexpr auto bit_or = []<class T>(T a, T b) -> T { return a | b; };
constexpr auto bit_xor = []<class T>(T a, T b) -> T { return a ^ b; };
constexpr auto bit_not = []<class T>(T a) -> T { return ~a; };
constexpr auto cnot = []<class T>(T a) -> T { return a == 0 ? 1 : 0; };

/// Logic on predicates needs no loop: a row is one word.
template <auto function>
Routine on_predicates(Modifiers /*unused*/) {
    const ValueFunction run = [](void* const* rows, U64 /*detail*/, const ValueContext&) {
        const auto mask = [&](int row) -> U32& { return *static_cast<U32*>(rows[row]); };
        if constexpr (std::is_invocable_v<decltype(function), U32>) {
            mask(0) = function(mask(1));
        } else {
            mask(0) = function(mask(1), mask(2));
        }
    };
    return {run, run};
}

U32 lop3(U32 a, U32 b, U32 c, U32 lut) {
    const auto entry = [&](int index) { return -(lut >> index & 1); };
    const auto pick = [](U32 mask, U32 set, U32 clear) { return (mask & set) | (~mask & clear); };
    return pick(a, pick(b, pick(c, entry(7), entry(6)), pick(c, entry(5), entry(4))),
                pick(b, pick(c, entry(3), entry(2)), pick(c, entry(1), entry(0))));
}

// PTX ISA, "shl" and "shr": the count is clamped to the width, not masked.
constexpr auto shl = []<class T>(T a, U32 count) -> T {
    const Cell<T> shifted = static_cast<Cell<T>>(a) << count % width_of<T>;
    return count < width_of<T> ? shifted : 0;
};
constexpr auto shr = []<class T>(T a, U32 count) -> T {
    const T shifted = a >> (count < width_of<T> ? count : width_of<T> - 1);
    return std::is_signed_v<T> || count < width_of<T> ? shifted : 0;
};

/// A position or a count under `.clamp` or `.wrap`.
U32 limited(U32 count, Modifiers m) {
    const U32 wrapped = count & (m.has(Flag::clamp) ? ~0U : 31U);
    return wrapped < 32 ? wrapped : 32;
}

U32 shf_l(U32 low, U32 high, U32 count, Modifiers m) {
    return shl(high, limited(count, m)) | shr(low, 32 - limited(count, m));
}

U32 shf_r(U32 low, U32 high, U32 count, Modifiers m) {
    return shl(high, 32 - limited(count, m)) | shr(low, limited(count, m));
}

template <class T>
T low_bits(U32 count) {
    return ~shl(~T{0}, count);
}

constexpr auto popc = []<class T>(T a) -> U32 { return std::popcount(a); };
constexpr auto clz = []<class T>(T a) -> U32 { return std::countl_zero(a); };

constexpr auto brev = []<class T>(T a) {
    T mask = ~T{0};
    for (U32 step = width_of<T> / 2; step != 0; step /= 2) {
        mask ^= mask << step;
        a = (a >> step & mask) | (a << step & ~mask);
    }
    return a;
};

constexpr auto bfind = []<class T>(T a, Modifiers m) -> U32 {
    const bool negative = m.type().is_signed() && a >> (width_of<T> - 1) != 0;
    const U32 zeros = std::countl_zero(negative ? ~a : a);
    if (zeros == width_of<T>) return not_found;
    return m.has(Flag::shiftamt) ? zeros : width_of<T> - 1 - zeros;
};

// PTX ISA, "bfe" and "bfi": only the low 8 bits of the position and the length count.
constexpr auto bfe = []<class T>(T a, U32 position, U32 length) -> T {
    using Unsigned = Cell<T>;
    const auto mask = low_bits<Unsigned>(length & 0xff);
    const Unsigned field = static_cast<Unsigned>(shr(a, position & 0xff)) & mask;
    const Unsigned sign = std::is_signed_v<T> ? mask ^ (mask >> 1) : 0;
    return static_cast<T>((field ^ sign) - sign);
};
constexpr auto bfi = []<class T>(T field, T base, U32 position, U32 length) -> T {
    const T mask = shl(low_bits<T>(length & 0xff), position & 0xff);
    return (base & ~mask) | (shl(field, position & 0xff) & mask);
};

U32 bmsk(U32 position, U32 length, Modifiers m) {
    return shl(low_bits<U32>(limited(length, m)), limited(position, m));
}

constexpr auto szext = []<class T>(T a, U32 length, Modifiers m) {
    return bfe(a, 0, limited(length, m));
};

/// The position of the `offset`th set bit, counting up or down from `base` inclusive.
U32 fns(U32 mask, U32 base, S32 offset) {
    if (offset == 0) return (shr(mask, base) & 1) != 0 ? base : not_found;
    const int step = offset > 0 ? 1 : -1;
    for (U32 position = base; position < 32; position += step) {
        if ((mask >> position & 1) != 0) offset -= step;
        if (offset == 0) return position;
    }
    return not_found;
}

/// Each nibble of `selectors` picks a byte of b:a, or with its top bit that byte's sign.
U32 prmt_in_mode(U32 a, U32 b, U32 selector, Modifiers m) {
    using enum math::PermuteMode;
    const math::PermuteMode mode = m.choice == Choice::f4e    ? f4e
                                   : m.choice == Choice::b4e  ? b4e
                                   : m.choice == Choice::ecl  ? ecl
                                   : m.choice == Choice::ecr  ? ecr
                                   : m.choice == Choice::rc16 ? rc16
                                                              : rc8;
    return math::permute(a, b, math::selectors_for(mode, selector));
}

constexpr auto table = std::to_array<Instruction>({
    {"and b16|b32|b64", "A <- A A", one_of<bit_and, U16, U32, U64>},
    {"and pred", "A <- A A", on_predicates<bit_and>},
    {"or b16|b32|b64", "A <- A A", one_of<bit_or, U16, U32, U64>},
    {"or pred", "A <- A A", on_predicates<bit_or>},
    {"xor b16|b32|b64", "A <- A A", one_of<bit_xor, U16, U32, U64>},
    {"xor pred", "A <- A A", on_predicates<bit_xor>},
    {"not b16|b32|b64", "A <- A", one_of<bit_not, U16, U32, U64>},
    {"not pred", "A <- A", on_predicates<bit_not>},
    {"cnot b16|b32|b64", "A <- A", one_of<cnot, U16, U32, U64>},
    {"lop3 b32", "A <- A A A lut", vectorised<lop3>},
    {"shl b16|b32|b64", "A <- A u32", one_of<shl, U16, U32, U64>},
    {"shr b16|b32|b64|u16|u32|u64|s16|s32|s64", "A <- A u32", any_integer<shr>},
    {"shf l clamp|wrap b32", "A <- A A u32", vectorised<shf_l>},
    {"shf r clamp|wrap b32", "A <- A A u32", vectorised<shf_r>},
    {"popc b32|b64", "u32 <- A", one_of<popc, U32, U64>},
    {"clz b32|b64", "u32 <- A", one_of<clz, U32, U64>},
    {"brev b32|b64", "A <- A", one_of<brev, U32, U64>},
    {"bfind [shiftamt] u32|u64|s32|s64", "u32 <- A", one_of<bfind, U32, U64>},
    {"bfe u32|u64|s32|s64", "A <- A u32 u32", one_of<bfe, U32, S32, U64, S64>},
    {"bfi b32|b64", "A <- A A u32 u32", one_of<bfi, U32, U64>},
    {"bmsk clamp|wrap b32", "A <- u32 u32", vectorised<bmsk>},
    {"szext clamp|wrap u32|s32", "A <- A u32", one_of<szext, U32, S32>},
    {"fns b32", "A <- A u32 s32", serial<fns>},
    {"prmt b32", "A <- A A A", vectorised<math::permute>},
    {"prmt b32 f4e|b4e|rc8|ecl|ecr|rc16", "A <- A A A", serial<prmt_in_mode>},
});

}  // namespace
}  // namespace bit_ops

std::span<const Instruction> bit_instructions() {
    return bit_ops::table;
}

}  // namespace miscue::simulator::ptx::values
