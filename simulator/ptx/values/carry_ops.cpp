// PTX ISA, "Extended-Precision Integer Arithmetic Instructions".
#include "simulator/ptx/values/integers.hpp"

namespace miscue::simulator::ptx::values {
namespace carry_ops {
namespace {

constexpr auto addc_cc = []<class T>(T a, T b, bool carry) {
    const T partial = a + b;
    const T sum = partial + static_cast<T>(carry);
    return std::pair<T, bool>{sum, (partial < a) | (sum < partial)};
};
constexpr auto add_cc = []<class T>(T a, T b) { return addc_cc(a, b, false); };
constexpr auto addc = []<class T>(T a, T b, bool carry) { return addc_cc(a, b, carry).first; };

constexpr auto subc_cc = []<class T>(T a, T b, bool carry) { return addc_cc(a, ~b, carry); };
constexpr auto sub_cc = []<class T>(T a, T b) { return subc_cc(a, b, true); };
constexpr auto subc = []<class T>(T a, T b, bool carry) { return subc_cc(a, b, carry).first; };

constexpr auto madc_cc = []<class T>(T a, T b, T c, bool carry, Modifiers m) {
    using Signed = std::make_signed_t<T>;
    if (!m.has(Flag::hi)) return addc_cc(low_product(a, b), c, carry);
    const T high = m.type().is_signed() ? high_product<Signed>(a, b) : high_product(a, b);
    return addc_cc(high, c, carry);
};
constexpr auto mad_cc = []<class T>(T a, T b, T c, Modifiers m) {
    return madc_cc(a, b, c, false, m);
};
constexpr auto madc = []<class T>(T a, T b, T c, bool carry, Modifiers m) {
    return madc_cc(a, b, c, carry, m).first;
};

constexpr auto table = std::to_array<Instruction>({
    {"add cc u32|u64|s32|s64", "A carry <- A A", one_of<add_cc, U32, U64>},
    {"addc u32|u64|s32|s64", "A <- A A carry", one_of<addc, U32, U64>},
    {"addc cc u32|u64|s32|s64", "A carry <- A A carry", one_of<addc_cc, U32, U64>},
    {"sub cc u32|u64|s32|s64", "A carry <- A A", one_of<sub_cc, U32, U64>},
    {"subc u32|u64|s32|s64", "A <- A A carry", one_of<subc, U32, U64>},
    {"subc cc u32|u64|s32|s64", "A carry <- A A carry", one_of<subc_cc, U32, U64>},
    {"mad lo|hi cc u32|u64|s32|s64", "A carry <- A A A", one_of<mad_cc, U32, U64>},
    {"madc lo|hi u32|u64|s32|s64", "A <- A A A carry", one_of<madc, U32, U64>},
    {"madc lo|hi cc u32|u64|s32|s64", "A carry <- A A A carry", one_of<madc_cc, U32, U64>},
});

}  // namespace
}  // namespace carry_ops

std::span<const Instruction> carry_instructions() {
    return carry_ops::table;
}

}  // namespace miscue::simulator::ptx::values
