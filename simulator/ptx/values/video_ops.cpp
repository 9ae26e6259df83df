// PTX ISA, "Video Instructions", on whole operands: those with no selector such as `.b0`.
#include <algorithm>
#include <cstdlib>

#include "simulator/ptx/values/integers.hpp"

namespace miscue::simulator::ptx::values {
namespace video_ops {
namespace {

// The operations work on extended elements, and cannot overflow.
constexpr auto add = [](S64 a, S64 b) { return a + b; };
constexpr auto sub = [](S64 a, S64 b) { return a - b; };
constexpr auto absdiff = [](S64 a, S64 b) { return std::abs(a - b); };
constexpr auto min = [](S64 a, S64 b) { return std::min(a, b); };
constexpr auto max = [](S64 a, S64 b) { return std::max(a, b); };
/// Halves are rounded away from zero.
constexpr auto average = [](S64 a, S64 b) { return (a + b + (a + b >= 0 ? 1 : 0)) >> 1; };

/// Packs the results for the elements, or with `.add` adds them to `c`.
template <int elements, class Function>
U32 gathered(Function result_for, U32 c, Modifiers m) {
    constexpr int bits = 32 / elements;
    U32 packed = 0;
    for (int index = 0; index < elements; ++index) {
        const auto result = static_cast<U32>(result_for(index, bits));
        packed |= extended(result, bits, false) << (index * bits);
        c += result;
    }
    return m.choice == Choice::then_add ? c : packed;
}

template <auto operation, int elements>
U32 simd(U32 a, U32 b, U32 c, Modifiers m) {
    const auto result_for = [&](int index, int bits) {
        const S64 result = operation(packed_integer(a, index, bits, m.type(1).is_signed()),
                                     packed_integer(b, index, bits, m.type(2).is_signed()));
        return m.has(Flag::sat) ? clamped_to({bits, m.type(0).is_signed()}, result) : result;
    };
    return gathered<elements>(result_for, c, m);
}

template <int elements>
U32 simd_set(U32 a, U32 b, U32 c, Modifiers m) {
    const auto result_for = [&](int index, int bits) {
        return satisfies(packed_integer(a, index, bits, m.type(0).is_signed()),
                         packed_integer(b, index, bits, m.type(1).is_signed()), m.orders);
    };
    return gathered<elements>(result_for, c, m);
}

U32 shift_count(U32 count, Modifiers m) {
    return m.has(Flag::clamp) ? std::min(count, 32U) : count % 32;
}

U32 shl_add(U32 a, U32 count, U32 c, Modifiers m) {
    return static_cast<U32>(U64{a} << shift_count(count, m)) + c;
}

U32 shr_add(U32 a, U32 count, U32 c, Modifiers m) {
    return static_cast<U32>(U64{a} >> shift_count(count, m)) + c;
}

#define TYPES " u32|s32 u32|s32 u32|s32"

constexpr auto table = std::to_array<Instruction>({
    {"vadd2" TYPES " [sat|add]", "A <- B C b32", serial<simd<add, 2>>},
    {"vsub2" TYPES " [sat|add]", "A <- B C b32", serial<simd<sub, 2>>},
    {"vavrg2" TYPES " [sat|add]", "A <- B C b32", serial<simd<average, 2>>},
    {"vabsdiff2" TYPES " [sat|add]", "A <- B C b32", serial<simd<absdiff, 2>>},
    {"vmin2" TYPES " [sat|add]", "A <- B C b32", serial<simd<min, 2>>},
    {"vmax2" TYPES " [sat|add]", "A <- B C b32", serial<simd<max, 2>>},
    {"vset2 u32|s32 u32|s32 eq|ne|lt|le|gt|ge [add]", "u32 <- A B b32", serial<simd_set<2>>},

    {"vadd4" TYPES " [sat|add]", "A <- B C b32", serial<simd<add, 4>>},
    {"vsub4" TYPES " [sat|add]", "A <- B C b32", serial<simd<sub, 4>>},
    {"vavrg4" TYPES " [sat|add]", "A <- B C b32", serial<simd<average, 4>>},
    {"vabsdiff4" TYPES " [sat|add]", "A <- B C b32", vectorised<simd<absdiff, 4>>},
    {"vmin4" TYPES " [sat|add]", "A <- B C b32", serial<simd<min, 4>>},
    {"vmax4" TYPES " [sat|add]", "A <- B C b32", serial<simd<max, 4>>},
    {"vset4 u32|s32 u32|s32 eq|ne|lt|le|gt|ge [add]", "u32 <- A B b32", serial<simd_set<4>>},

    // Of the scalar instructions, those that CUB and the like use for a three-way sum.
    {"vadd" TYPES " add", "A <- B C b32", serial<simd<add, 1>>},
    {"vsub" TYPES " add", "A <- B C b32", serial<simd<sub, 1>>},
    {"vabsdiff" TYPES " add", "A <- B C b32", serial<simd<absdiff, 1>>},
    {"vshl u32 u32 u32 clamp|wrap add", "A <- B C b32", serial<shl_add>},
    {"vshr u32 u32 u32 clamp|wrap add", "A <- B C b32", serial<shr_add>},
});

#undef TYPES

}  // namespace
}  // namespace video_ops

std::span<const Instruction> video_instructions() {
    return video_ops::table;
}

}  // namespace miscue::simulator::ptx::values
