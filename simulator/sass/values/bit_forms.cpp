// Logic, shifts and bit fields.
#include <algorithm>
#include <array>

#include "simulator/math/permute.hpp"
#include "simulator/sass/execute/lanewise.hpp"
#include "simulator/sass/values/forms.hpp"

namespace miscue::simulator::sass {
namespace bits {
namespace {

/// Bit `4a + 2b + c` of the table is the result for those three bits.
U32 looked_up(U32 table, U32 a, U32 b, U32 c) {
    const auto entry = [&](unsigned index) { return -(table >> index & 1); };
    const auto pick = [](U32 choice, U32 one, U32 zero) { return zero ^ (choice & (one ^ zero)); };
    const auto by_b_and_c = [&](unsigned first) {
        return pick(b, pick(c, entry(first + 3), entry(first + 2)),
                    pick(c, entry(first + 1), entry(first)));
    };
    return pick(a, by_b_and_c(4), by_b_and_c(0));
}

struct Logic {
    U32 table = 0;
    U32 needs_both = 0;
};

U32 logic(U32 a, U32 b, U32 c, Logic how) {
    return looked_up(how.table, a, b, c);
}

std::tuple<bool, U32> logic_testing(U32 a, U32 b, U32 c, bool predicate, Logic how) {
    const U32 result = logic(a, b, c, how);
    return {(result != 0 ? 1U : 0U) + (predicate ? 1U : 0U) > how.needs_both, result};
}

void decode_lop3(Decoder& decoder) {
    decoder.expect("LUT");
    const U32 needs_both = decoder.take("PAND") ? 1 : 0;
    const bool tests = decoder.next_is_predicate();
    if (tests) decoder.predicate_result();
    decoder.result();
    for (int source = 0; source < 3; ++source) decoder.source();
    const Logic how{decoder.integer(), needs_both};
    decoder.predicate_source();
    decoder.emit(tests ? vectorised<logic_testing>() : vectorised<logic>(), how);
}

struct PredicateLogic {
    std::array<U32, 2> tables{};
    std::array<bool, 3> reads_sign{};  ///< Of a register, in place of a predicate.
};

const Step* run_predicate_logic(Machine& machine, const Step& step) {
    const auto how = step.detail<PredicateLogic>();
    std::array<LaneMask, 3> inputs{};
    for (std::size_t index = 0; index < inputs.size(); ++index) {
        inputs[index] = how.reads_sign[index]
                            ? lanes_with(machine.read(step.sources[index]), 1U << 31)
                            : machine.holds(step.sources[index]);
    }
    for (std::size_t index = 0; index < how.tables.size(); ++index) {
        machine.set(step.results[index],
                    looked_up(how.tables[index], inputs[0], inputs[1], inputs[2]));
    }
    return &step + 1;
}

void decode_plop3(Decoder& decoder) {
    decoder.expect("LUT");
    decoder.predicate_result();
    decoder.predicate_result();
    PredicateLogic how;
    for (bool& reads_sign : how.reads_sign) {
        reads_sign = !decoder.next_is_predicate() && decoder.selector<bool>({{"SIGN", true}});
        reads_sign ? decoder.source() : decoder.predicate_source();
    }
    for (U32& table : how.tables) table = decoder.integer();
    decoder.emit(run_predicate_logic, how);
}

struct Funnel {
    U32 amount_mask = ~0U;
    U32 most = 32;
    U32 sign_mask = 0;   ///< Ones where the high word's sign comes in from the left.
    U32 takes_high = 0;  ///< 32 for the high word of the result.
};

/// The 32 bits from bit `start` of the words 0, `low`, `high` and `fill`, and then `fill` for ever.
U32 window(U32 low, U32 high, U32 fill, U32 start) {
    const U32 word = start / 32;
    const U32 below = word == 0 ? 0 : word == 1 ? low : word == 2 ? high : fill;
    const U32 above = word == 0 ? low : word == 1 ? high : fill;
    return below >> (start % 32) | above << 1 << (31 - start % 32);
}

U32 shift_right(U32 low, U32 amount, U32 high, Funnel how) {
    const U32 fill = static_cast<U32>(static_cast<S32>(high) >> 31) & how.sign_mask;
    return window(low, high, fill,
                  32 + how.takes_high + std::min(amount & how.amount_mask, how.most));
}

U32 shift_left(U32 low, U32 amount, U32 high, Funnel how) {
    const U32 start = 32 + how.takes_high;
    return window(low, high, 0,
                  start - std::min(std::min(amount & how.amount_mask, how.most), start));
}

void decode_shf(Decoder& decoder) {
    const bool goes_left = decoder.expect<bool>({{"L", true}, {"R", false}});
    auto how = decoder.expect<Funnel>({{"U32", {~0U, 32, 0}},
                                       {"S32", {~0U, 32, ~0U}},
                                       {"U64", {~0U, 64, 0}},
                                       {"S64", {~0U, 64, ~0U}}});
    if (decoder.take("W")) how.amount_mask = how.most - 1;
    if (decoder.take("HI")) how.takes_high = 32;
    decoder.result();
    for (int source = 0; source < 3; ++source) decoder.source();
    decoder.emit(goes_left ? vectorised<shift_left>() : vectorised<shift_right>(), how);
}

U32 permuted(U32 a, U32 selectors, U32 b) {
    return math::permute(a, b, selectors);
}

struct Permutation {
    math::PermuteMode mode;
};

U32 permuted_in_mode(U32 a, U32 selector, U32 b, Permutation how) {
    return math::permute(a, b, math::selectors_for(how.mode, selector));
}

void decode_prmt(Decoder& decoder) {
    using enum math::PermuteMode;
    const auto mode = decoder.take<math::PermuteMode>(
        {{"F4E", f4e}, {"B4E", b4e}, {"RC8", rc8}, {"ECL", ecl}, {"ECR", ecr}, {"RC16", rc16}});
    decoder.result();
    for (int source = 0; source < 3; ++source) decoder.source();
    mode ? decoder.emit(serial<permuted_in_mode>(), Permutation{*mode})
         : decoder.emit(vectorised<permuted>());
}

struct Field {
    U32 amount_mask = ~0U;
    U32 flip = 0;
    bool is_signed = false;
    bool gives_shift = false;
};

U32 mask_of(U32 position, U32 width, Field how) {
    position &= how.amount_mask;
    return position >= 32 ? 0 : low_bits(width & how.amount_mask) << position;
}

U32 extended(U32 a, U32 width, Field how) {
    const U32 field = low_bits(width & how.amount_mask);
    const U32 sign = how.is_signed ? field & ~(field >> 1) : 0;
    return ((a & field) ^ sign) - sign;
}

template <auto function>
void decode_field(Decoder& decoder, bool is_signed) {
    const Field how{.amount_mask = decoder.take("W") ? 31 : ~0U, .is_signed = is_signed};
    decoder.result();
    decoder.source();
    decoder.source();
    decoder.emit(vectorised<function>(), how);
}

void decode_bmsk(Decoder& decoder) {
    decode_field<mask_of>(decoder, false);
}

void decode_sgxt(Decoder& decoder) {
    decode_field<extended>(decoder, !decoder.take("U32"));
}

std::tuple<U32, bool> leading_one(U32 a, Field how) {
    a ^= how.flip;
    if (how.is_signed && static_cast<S32>(a) < 0) a = ~a;
    if (a == 0) return {~0U, false};
    const auto zeros = static_cast<U32>(std::countl_zero(a));
    return {how.gives_shift ? zeros : 31 - zeros, true};
}

void decode_flo(Decoder& decoder) {
    Field how{.is_signed = !decoder.take("U32"), .gives_shift = decoder.take("SH")};
    decoder.result();
    decoder.optional_predicate_result();
    how.flip = decoder.signed_source(1, true).flip;
    decoder.emit(serial<leading_one>(), how);
}

U32 ones_in(U32 a, Sign sign) {
    return static_cast<U32>(std::popcount(a ^ sign.flip));
}

void decode_popc(Decoder& decoder) {
    decoder.result();
    const Sign sign = decoder.signed_source(1, true);
    decoder.emit(vectorised<ones_in>(), sign);
}

U32 reversed(U32 a) {
    a = (a & 0x5555'5555) << 1 | (a >> 1 & 0x5555'5555);
    a = (a & 0x3333'3333) << 2 | (a >> 2 & 0x3333'3333);
    return __builtin_bswap32((a & 0x0F0F'0F0F) << 4 | (a >> 4 & 0x0F0F'0F0F));
}

void decode_brev(Decoder& decoder) {
    decoder.result();
    decoder.source();
    decoder.emit(serial<reversed>());
}

constexpr auto table = std::to_array<Form>({
    {"BMSK", decode_bmsk, true},
    {"BREV", decode_brev, true},
    {"FLO", decode_flo, true},
    {"LOP3", decode_lop3, true},
    {"PLOP3", decode_plop3, true},
    {"POPC", decode_popc, true},
    {"PRMT", decode_prmt, true},
    {"SGXT", decode_sgxt, true},
    {"SHF", decode_shf, true},
});

}  // namespace
}  // namespace bits

Forms bit_forms() {
    return bits::table;
}

}  // namespace miscue::simulator::sass
