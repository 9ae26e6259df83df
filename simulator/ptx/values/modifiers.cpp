#include "simulator/ptx/values/modifiers.hpp"

#include <algorithm>
#include <string_view>
#include <unordered_map>

#include "simulator/ptx/values/syntax.hpp"

namespace miscue::simulator::ptx::values {
namespace {

constexpr Modifiers sets(Flag flag, math::Rounding rounding = math::Rounding::nearest_even) {
    return {.flags = static_cast<std::uint16_t>(flag), .rounding = rounding};
}

const std::unordered_map<std::string_view, Modifiers>& modifier_meanings() {
    using enum math::Rounding;
    using namespace order;
    static const std::unordered_map<std::string_view, Modifiers> meanings{
        {"rz", {.rounding = toward_zero}},
        {"rm", {.rounding = down}},
        {"rp", {.rounding = up}},
        {"rna", {.rounding = nearest_away}},
        {"rni", sets(Flag::integral)},
        {"rzi", sets(Flag::integral, toward_zero)},
        {"rmi", sets(Flag::integral, down)},
        {"rpi", sets(Flag::integral, up)},
        {"ftz", sets(Flag::ftz)},
        {"sat", sets(Flag::sat)},
        {"relu", sets(Flag::relu)},
        {"satfinite", sets(Flag::satfinite)},
        {"NaN", sets(Flag::keep_nan)},
        {"xorsign", sets(Flag::xorsign)},
        {"abs", sets(Flag::abs)},
        {"clamp", sets(Flag::clamp)},
        {"shiftamt", sets(Flag::shiftamt)},
        {"eq", {.orders = equal}},
        {"ne", {.orders = less | greater}},
        {"lt", {.orders = less}},
        {"le", {.orders = less | equal}},
        {"gt", {.orders = greater}},
        {"ge", {.orders = greater | equal}},
        {"lo", {.orders = less}},
        {"ls", {.orders = less | equal}},
        // "Higher" in a comparison, and the high half elsewhere.
        {"hi", {.flags = sets(Flag::hi).flags, .orders = greater}},
        {"hs", {.orders = greater | equal}},
        {"equ", {.orders = unordered | equal}},
        {"neu", {.orders = unordered | less | greater}},
        {"ltu", {.orders = unordered | less}},
        {"leu", {.orders = unordered | less | equal}},
        {"gtu", {.orders = unordered | greater}},
        {"geu", {.orders = unordered | greater | equal}},
        {"num", {.orders = less | equal | greater}},
        {"nan", {.orders = unordered}},
        {"and", {.choice = Choice::with_and}},
        {"or", {.choice = Choice::with_or}},
        {"xor", {.choice = Choice::with_xor}},
        {"f4e", {.choice = Choice::f4e}},
        {"b4e", {.choice = Choice::b4e}},
        {"rc8", {.choice = Choice::rc8}},
        {"ecl", {.choice = Choice::ecl}},
        {"ecr", {.choice = Choice::ecr}},
        {"rc16", {.choice = Choice::rc16}},
        {"finite", {.choice = Choice::finite}},
        {"infinite", {.choice = Choice::infinite}},
        {"number", {.choice = Choice::number}},
        {"notanumber", {.choice = Choice::notanumber}},
        {"normal", {.choice = Choice::normal}},
        {"subnormal", {.choice = Choice::subnormal}},
        {"add", {.choice = Choice::then_add}},
    };
    return meanings;
}

}  // namespace

Modifiers decode_modifiers(const Opcode& opcode) {
    Modifiers decoded;
    std::ranges::copy(opcode.types, decoded.types.begin());
    const auto& meanings = modifier_meanings();
    for (const std::string_view name : opcode.modifiers) {
        const auto found = meanings.find(name);
        if (found == meanings.end()) continue;
        const Modifiers& meaning = found->second;
        decoded.flags |= meaning.flags;
        decoded.orders |= meaning.orders;
        if (meaning.rounding != math::Rounding::nearest_even) decoded.rounding = meaning.rounding;
        if (meaning.choice != Choice::none) decoded.choice = meaning.choice;
    }
    return decoded;
}

}  // namespace miscue::simulator::ptx::values
