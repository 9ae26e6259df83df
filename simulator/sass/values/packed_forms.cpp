// Integer instructions that work on a word, or on the halves or bytes in it.
#include <algorithm>
#include <array>

#include "simulator/sass/execute/lanewise.hpp"
#include "simulator/sass/values/forms.hpp"

namespace miscue::simulator::sass {
namespace packed {
namespace {

struct Element {
    unsigned bits = 32;
    bool is_signed = true;

    [[nodiscard]] S64 of(U32 word, unsigned index) const {
        const S64 sign = is_signed ? S64{1} << (bits - 1) : 0;
        return ((word >> (index * bits) & low_bits(bits)) ^ sign) - sign;
    }

    /// Packs `value(index)` for each element.
    template <class Function>
    [[nodiscard]] U32 each(Function value) const {
        U32 word = 0;
        for (unsigned index = 0; index * bits < 32; ++index) {
            word |= (static_cast<U32>(value(index)) & low_bits(bits)) << (index * bits);
        }
        return word;
    }
};

struct Extremes {
    Element element;
    bool rectifies = false;
    Sign first;  ///< Of the terms of a sum.
    Sign second;
};

Extremes take_extremes(Decoder& decoder) {
    const Element element =
        decoder.take<Element>({{"U32", {32, false}}, {"S16x2", {16, true}}, {"U16x2", {16, false}}})
            .value_or(Element{});
    return {element, element.is_signed && decoder.take("RELU")};
}

U32 extreme(U32 a, U32 b, bool is_min, Extremes how) {
    return how.element.each([&](unsigned index) {
        const S64 x = how.element.of(a, index);
        const S64 y = how.element.of(b, index);
        const S64 best = is_min ? std::min(x, y) : std::max(x, y);
        return how.rectifies ? std::max<S64>(best, 0) : best;
    });
}

/// The usual case, kept apart to be vectorised.
U32 extreme_of_words(U32 a, U32 b, bool is_min, Extremes how) {
    const U32 bias = how.element.is_signed ? 1U << 31 : 0;
    return (((a ^ bias) < (b ^ bias) ? 1U : 0U) ^ (is_min ? 0U : 1U)) != 0 ? a : b;
}

/// Also tells whether the low and the high element of the result are those of `a`.
std::tuple<U32, bool, bool> extreme_telling(U32 a, U32 b, bool is_min, Extremes how) {
    const U32 result = extreme(a, b, is_min, how);
    const unsigned last = 32 / how.element.bits - 1;
    return {result, how.element.of(result ^ a, 0) == 0, how.element.of(result ^ a, last) == 0};
}

void decode_extreme(Decoder& decoder) {
    const Extremes how = take_extremes(decoder);
    decoder.result();
    const bool tells = decoder.next_is_predicate();
    decoder.optional_predicate_result();
    decoder.optional_predicate_result();
    decoder.source();
    decoder.source();
    decoder.predicate_source();
    const bool is_plain = how.element.bits == 32 && !how.rectifies;
    decoder.emit(tells      ? serial<extreme_telling>()
                 : is_plain ? vectorised<extreme_of_words>()
                            : serial<extreme>(),
                 how);
}

U32 extreme_of_three(U32 a, U32 b, U32 c, bool is_min, Extremes how) {
    return extreme(extreme(a, b, is_min, how), c, is_min, how);
}

U32 extreme_of_three_words(U32 a, U32 b, U32 c, bool is_min, Extremes how) {
    return extreme_of_words(extreme_of_words(a, b, is_min, how), c, is_min, how);
}

void decode_vimnmx3(Decoder& decoder) {
    const Extremes how = take_extremes(decoder);
    decoder.result();
    for (int source = 0; source < 3; ++source) decoder.source();
    decoder.predicate_source();
    const bool is_plain = how.element.bits == 32 && !how.rectifies;
    decoder.emit(is_plain ? vectorised<extreme_of_three_words>() : serial<extreme_of_three>(), how);
}

U32 sum_of_words(U32 a, U32 b, Extremes how) {
    return (a ^ how.first.flip) + (b ^ how.second.flip) + how.first.addend + how.second.addend;
}

U32 sum(U32 a, U32 b, Extremes how) {
    const unsigned bits = how.element.bits;
    return how.element.each([&](unsigned index) {
        return sum_of_words(a >> (index * bits), b >> (index * bits), how);
    });
}

void decode_viadd(Decoder& decoder) {
    Extremes how{{decoder.take("16x2") ? 16U : 32U}};
    decoder.result();
    how.first = decoder.signed_source();
    how.second = decoder.signed_source();
    decoder.emit(how.element.bits == 32 ? vectorised<sum_of_words>() : serial<sum>(), how);
}

U32 extreme_of_sum(U32 a, U32 b, U32 c, bool is_min, Extremes how) {
    return extreme(sum(a, b, how), c, is_min, how);
}

U32 extreme_of_sum_of_words(U32 a, U32 b, U32 c, bool is_min, Extremes how) {
    return extreme_of_words(sum_of_words(a, b, how), c, is_min, how);
}

void decode_viaddmnmx(Decoder& decoder) {
    Extremes how = take_extremes(decoder);
    decoder.result();
    decoder.source();
    how.second = decoder.signed_source();
    decoder.source();
    decoder.predicate_source();
    const bool is_plain = how.element.bits == 32 && !how.rectifies;
    decoder.emit(is_plain ? vectorised<extreme_of_sum_of_words>() : serial<extreme_of_sum>(), how);
}

struct Distances {
    Element element;
    bool accumulates = true;
};

U32 distances(U32 a, U32 b, U32 c, Distances how) {
    const U32 each = how.element.each([&](unsigned index) {
        const S64 distance = std::abs(how.element.of(a, index) - how.element.of(b, index));
        c += static_cast<U32>(distance);
        return distance;
    });
    return how.accumulates ? c : each;
}

void decode_distances(Decoder& decoder, Distances how) {
    decoder.result();
    for (int source = 0; source < 3; ++source) decoder.source();
    decoder.emit(serial<distances>(), how);
}

void decode_vabsdiff(Decoder& decoder) {
    decode_distances(decoder, {{32, !decoder.take("U32")}});
}

void decode_vabsdiff4(Decoder& decoder) {
    decode_distances(decoder, {{8, !decoder.take("U8")}, decoder.take("ACC")});
}

struct DotProduct {
    Element a;
    Element b;
    unsigned first_of_b = 0;
};

U32 dot_product(U32 a, U32 b, U32 c, DotProduct how) {
    for (unsigned index = 0; index * how.a.bits < 32; ++index) {
        c += static_cast<U32>(how.a.of(a, index) * how.b.of(b, how.first_of_b + index));
    }
    return c;
}

void decode_idp(Decoder& decoder) {
    const Choices<Element> bytes{{"S8", {8, true}}, {"U8", {8, false}}};
    DotProduct how;
    if (decoder.take("4A")) {
        how.a = decoder.expect(bytes);
    } else {
        decoder.expect("2A");
        how.a = decoder.expect<Element>({{"S16", {16, true}}, {"U16", {16, false}}});
        how.first_of_b = decoder.expect<unsigned>({{"LO", 0}, {"HI", 2}});
    }
    how.b = decoder.expect(bytes);
    decoder.result();
    for (int source = 0; source < 3; ++source) decoder.source();
    decoder.emit(serial<dot_product>(), how);
}

Element take_narrow_type(Decoder& decoder) {
    decoder.expect("S32");
    decoder.expect("SAT");
    // clang-format off
    return decoder.expect<Element>({
        {"S16", {16, true}}, {"U16", {16, false}}, {"S8", {8, true}}, {"U8", {8, false}},
        {"S4", {4, true}}, {"U4", {4, false}}, {"S2", {2, true}}, {"U2", {2, false}}});
    // clang-format on
}

U32 narrowed(S32 a, Element to) {
    const auto highest = static_cast<S32>(low_bits(to.bits - (to.is_signed ? 1 : 0)));
    return static_cast<U32>(std::clamp(a, to.is_signed ? ~highest : 0, highest));
}

void decode_i2i(Decoder& decoder) {
    const Element to = take_narrow_type(decoder);
    decoder.result();
    decoder.source();
    decoder.emit(serial<narrowed>(), to);
}

U32 narrowed_pair(S32 a, S32 b, U32 rest, Element to) {
    const U32 field = low_bits(to.bits);
    return (rest << to.bits | (narrowed(a, to) & field)) << to.bits | (narrowed(b, to) & field);
}

void decode_i2ip(Decoder& decoder) {
    const Element to = take_narrow_type(decoder);
    decoder.result();
    decoder.source();
    decoder.source();
    // How many bits of the last source stay.
    decoder.selector<bool>({{to.bits == 4 ? "24" : to.bits == 2 ? "28" : "", true}});
    decoder.source();
    decoder.emit(serial<narrowed_pair>(), to);
}

constexpr auto table = std::to_array<Form>({
    {"I2I", decode_i2i},
    {"I2IP", decode_i2ip},
    {"IDP", decode_idp},
    {"IMNMX", decode_extreme},
    {"VABSDIFF", decode_vabsdiff},
    {"VABSDIFF4", decode_vabsdiff4},
    {"VIADD", decode_viadd},
    {"VIADDMNMX", decode_viaddmnmx},
    {"VIMNMX", decode_extreme},
    {"VIMNMX3", decode_vimnmx3},
});

}  // namespace
}  // namespace packed

Forms packed_forms() {
    return packed::table;
}

}  // namespace miscue::simulator::sass
