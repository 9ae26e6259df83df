// PTX ISA, "Comparison and Selection Instructions", their half-precision kin, and `testp`.
#include "simulator/math/conversion.hpp"
#include "simulator/ptx/values/floats.hpp"

namespace miscue::simulator::ptx::values {
namespace compare_ops {
namespace {

template <class T>
bool holds(T a, T b, Modifiers m) {
    // Masks rather than branches, so that the loop vectorises whatever the comparison is.
    const U32 less = a < b ? order::less : 0;
    const U32 equal = a == b ? order::equal : 0;
    const U32 greater = a > b ? order::greater : 0;
    const U32 ordered = less | equal | greater;
    const U32 found = std::is_integral_v<T> || ordered != 0 ? ordered : order::unordered;
    return (found & m.orders) != 0;
}

bool compare_f32(float a, float b, Modifiers m) {
    return holds(flushed_if_ftz(a, m), flushed_if_ftz(b, m), m);
}

constexpr auto setp_integer = []<class T>(T a, T b, Modifiers m) {
    const bool t = holds(a, b, m);
    return std::pair{t, !t};
};
std::pair<bool, bool> setp_f32(float a, float b, Modifiers m) {
    const bool t = compare_f32(a, b, m);
    return {t, !t};
}
std::pair<bool, bool> setp_f64(double a, double b, Modifiers m) {
    const bool t = holds(a, b, m);
    return {t, !t};
}

constexpr auto selp = []<class T>(T a, T b, bool c) { return c ? a : b; };

constexpr auto table = std::to_array<Instruction>({
    {"setp eq|ne b16|b32|b64", "pred |pred <- A A", any_integer<setp_integer>},
    {"setp eq|ne|lt|le|gt|ge s16|s32|s64", "pred |pred <- A A", any_integer<setp_integer>},
    {"setp eq|ne|lt|le|gt|ge|lo|ls|hi|hs u16|u32|u64", "pred |pred <- A A",
     any_integer<setp_integer>},
    {"setp eq|ne|lt|le|gt|ge|equ|neu|ltu|leu|gtu|geu|num|nan [ftz] f32", "pred |pred <- A A",
     vectorised<setp_f32>},
    {"setp eq|ne|lt|le|gt|ge|equ|neu|ltu|leu|gtu|geu|num|nan f64", "pred |pred <- A A",
     vectorised<setp_f64>},
    {"selp b16|b32|b64|u16|u32|u64|s16|s32|s64|f32|f64", "A <- A A pred", any_width<selp>},
});

}  // namespace
}  // namespace compare_ops

std::span<const Instruction> compare_instructions() {
    return compare_ops::table;
}

}  // namespace miscue::simulator::ptx::values
