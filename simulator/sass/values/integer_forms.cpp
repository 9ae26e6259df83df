// Integer arithmetic and comparison.
#include <algorithm>
#include <array>

#include "simulator/sass/values/comparison.hpp"
#include "simulator/sass/values/forms.hpp"

namespace miscue::simulator::sass {
namespace integer {
namespace {

U32 as_word(bool carry) {
    return carry ? 1 : 0;
}

/// The signs of the terms of a sum, and what their negations add to it.
struct Sum {
    std::array<U32, 3> flips{};
    U32 addend = 0;
    U32 shift = 0;

    void set(std::size_t term, Sign sign) {
        flips[term] = sign.flip;
        addend += sign.addend;
    }
};

U32 add(U32 a, U32 b, U32 c, Sum sum) {
    return (a ^ sum.flips[0]) + (b ^ sum.flips[1]) + (c ^ sum.flips[2]) + sum.addend;
}

/// The carries count up to two.
std::tuple<U32, bool, bool> add_carrying(U32 a, U32 b, U32 c, bool p, bool q, Sum sum) {
    const U32 first = a ^ sum.flips[0];
    const U32 second = first + (b ^ sum.flips[1]);
    const U32 third = second + (c ^ sum.flips[2]);
    const U32 total = third + sum.addend + as_word(p) + as_word(q);
    const U32 carries = as_word(second < first) + as_word(third < second) + as_word(total < third);
    return {total, carries >= 1, carries >= 2};
}

void decode_iadd3(Decoder& decoder) {
    const bool extends = decoder.take("X");
    decoder.result();
    const bool carries = extends || decoder.next_is_predicate();
    decoder.optional_predicate_result();
    decoder.optional_predicate_result();
    Sum sum;
    for (std::size_t term = 0; term < 3; ++term) sum.set(term, decoder.signed_source(1, extends));
    for (int carry = 0; carry < 2; ++carry) {
        extends ? decoder.predicate_source() : decoder.add_source(truth::never);
    }
    decoder.emit(carries ? vectorised<add_carrying>() : vectorised<add>(), sum);
}

U32 multiply_add(U32 a, U32 b, U32 c, Sign sign) {
    return a * b + (c ^ sign.flip) + sign.addend;
}

U32 multiply_add_carry(U32 a, U32 b, U32 c, bool carry, Sign sign) {
    return multiply_add(a, b, c, sign) + as_word(carry);
}

template <class T>
U64 product_of(U32 a, U32 b) {
    return static_cast<U64>(S64{static_cast<T>(a)}) * static_cast<U64>(S64{static_cast<T>(b)});
}

template <class T>
U64 multiply_wide(U32 a, U32 b, U64 c) {
    return product_of<T>(a, b) + c;
}

template <class T>
std::tuple<U64, bool> multiply_wide_carrying(U32 a, U32 b, U64 c, bool carry, Sign sign) {
    const U64 product = product_of<T>(a, b);
    const U64 partial = product + (c ^ (U64{sign.flip} << 32 | sign.flip));
    const U64 total = partial + sign.addend + as_word(carry);
    return {total, (as_word(partial < product) | as_word(total < partial)) != 0};
}

void decode_imad(Decoder& decoder) {
    // nvdisasm adds these where the factors make it a simpler operation.
    decoder.take<bool>({{"MOV", true}, {"IADD", true}, {"SHL", true}});
    const bool is_unsigned = decoder.take("U32");
    const bool extends = decoder.take("X");
    const bool is_high = decoder.take("HI");
    const bool is_wide = is_high || decoder.take("WIDE");
    if (is_high) decoder.add_result(row::discarded);
    decoder.result(is_wide && !is_high ? 2 : 1);
    const bool carries = extends || decoder.next_is_predicate();
    if (is_wide) decoder.optional_predicate_result();
    decoder.source();
    decoder.source();
    const Sign sign = decoder.signed_source(is_wide ? 2 : 1, extends);
    extends ? decoder.predicate_source() : decoder.add_source(truth::never);
    if (!is_wide) {
        decoder.emit(extends ? vectorised<multiply_add_carry>() : vectorised<multiply_add>(), sign);
    } else if (!carries && sign.flip == 0) {
        decoder.emit(is_unsigned ? vectorised<multiply_wide<U32>>()
                                 : vectorised<multiply_wide<S32>>());
    } else {
        decoder.emit(is_unsigned ? vectorised<multiply_wide_carrying<U32>>()
                                 : vectorised<multiply_wide_carrying<S32>>(),
                     sign);
    }
}

std::tuple<U32, bool> shifted_sum(U32 shifted, U32 b, bool carry, const Sum& sum) {
    const auto [total, once, twice] = add_carrying(shifted, b, 0, carry, false, sum);
    return {total, once};
}

std::tuple<U32, bool> shift_add_low(U32 a, U32 b, bool carry, Sum sum) {
    return shifted_sum(a << sum.shift, b, carry, sum);
}

std::tuple<U32, bool> shift_add_high(U32 a, U32 b, U32 high, bool carry, Sum sum) {
    return shifted_sum(high << sum.shift | a >> 1 >> (31 - sum.shift), b, carry, sum);
}

std::tuple<U32, bool> shift_add_extended(U32 a, U32 b, bool carry, Sum sum) {
    return shift_add_high(a, b, static_cast<U32>(static_cast<S32>(a) >> 31), carry, sum);
}

void decode_lea(Decoder& decoder) {
    const bool is_high = decoder.take("HI");
    const bool extends = decoder.take("X");
    const bool fills_with_sign = is_high && decoder.take("SX32");
    decoder.result();
    decoder.optional_predicate_result();
    Sum sum;
    sum.set(0, decoder.signed_source(1, extends));
    sum.set(1, decoder.signed_source(1, extends));
    if (is_high && !fills_with_sign) decoder.source();
    sum.shift = decoder.integer();
    if (sum.shift > 31) decoder.refuse_operand();
    extends ? decoder.predicate_source() : decoder.add_source(truth::never);
    decoder.emit(fills_with_sign ? vectorised<shift_add_extended>()
                 : is_high       ? vectorised<shift_add_high>()
                                 : vectorised<shift_add_low>(),
                 sum);
}

struct IntegerComparison {
    Comparison comparison;
    U32 bias = 0;  ///< Makes unsigned numbers compare as signed ones.

    [[nodiscard]] U32 of(U32 a, U32 b) const {
        return comparison.of(static_cast<S32>(a ^ bias), static_cast<S32>(b ^ bias));
    }
};

std::tuple<bool, bool> compare(U32 a, U32 b, bool predicate, IntegerComparison how) {
    return how.comparison.both(how.of(a, b), predicate);
}

/// For the high words of a wider number. Where they are equal, the low words' answer holds.
std::tuple<bool, bool> compare_extended(U32 a, U32 b, bool predicate, bool low,
                                        IntegerComparison how) {
    const bool is_settled = how.comparison.accepted % 15 == 0;  // `.F` and `.T`
    return how.comparison.both(a == b && !is_settled ? as_word(low) : how.of(a, b), predicate);
}

void decode_isetp(Decoder& decoder) {
    const IntegerComparison how{take_comparison(decoder), decoder.take("U32") ? 1U << 31 : 0};
    const bool extends = decoder.take("EX");
    decoder.predicate_result();
    decoder.predicate_result();
    decoder.source();
    decoder.source();
    decoder.predicate_source();
    if (extends) decoder.predicate_source();
    decoder.emit(extends ? vectorised<compare_extended>() : vectorised<compare>(), how);
}

U32 magnitude(U32 a) {
    return static_cast<S32>(a) < 0 ? -a : a;
}

void decode_iabs(Decoder& decoder) {
    decoder.result();
    decoder.source();
    decoder.emit(vectorised<magnitude>());
}

constexpr auto table = std::to_array<Form>({
    {"IABS", decode_iabs},
    {"IADD3", decode_iadd3, true},
    {"IMAD", decode_imad, true},
    {"ISETP", decode_isetp, true},
    {"LEA", decode_lea, true},
});

}  // namespace
}  // namespace integer

Forms integer_forms() {
    return integer::table;
}

}  // namespace miscue::simulator::sass
