// Conversions from and to floats.
#include <array>

#include "simulator/math/conversion.hpp"
#include "simulator/math/host.hpp"
#include "simulator/sass/values/conversions.hpp"
#include "simulator/sass/values/forms.hpp"

namespace miscue::simulator::sass {
namespace conversions {
namespace {

struct Conversion {
    Real to = Real::f32;
    Real from = Real::f32;
    math::IntegerFormat integer{32, true};
    Rounding rounding = Rounding::nearest_even;
    bool flushes = false;
    bool nan_is_zero = false;
    std::uint8_t shift = 0;

    [[nodiscard]] Bits source(U64 word) const {
        const Bits bits = word >> shift & low_bits<Bits>(bits_of(from));
        return flushes ? format_of(from).flushed(bits) : bits;
    }
};

math::IntegerFormat take_integer_type(Decoder& decoder) {
    // clang-format off
    return decoder.take<math::IntegerFormat>({
        {"S8", {8, true}}, {"U8", {8, false}}, {"S16", {16, true}}, {"U16", {16, false}},
        {"S32", {32, true}}, {"U32", {32, false}}, {"S64", {64, true}}, {"U64", {64, false}}})
        .value_or(math::IntegerFormat{32, true});
    // clang-format on
}

Rounding take_integral_rounding(Decoder& decoder) {
    return decoder
        .take<Rounding>(
            {{"FLOOR", Rounding::down}, {"CEIL", Rounding::up}, {"TRUNC", Rounding::toward_zero}})
        .value_or(Rounding::nearest_even);
}

/// Where either format is f64, a NaN keeps its sign and what fits of its payload.
Bits nan_from(const Conversion& how, Bits nan) {
    const Format from = format_of(how.from);
    const Format to = format_of(how.to);
    if (how.from != Real::f64 && how.to != Real::f64) return to.nan();
    const Bits payload = nan << (64 - from.fraction_bits) >> (64 - to.fraction_bits);
    return (from.is_negative(nan) ? to.sign_bit() : 0) | to.infinity() | to.smallest_normal() / 2 |
           payload;
}

U64 converted(U64 word, Conversion how) {
    const Bits a = how.source(word);
    if (format_of(how.from).is_nan(a)) return nan_from(how, a);
    const Bits result = math::convert(format_of(how.to), format_of(how.from), a, {how.rounding});
    return how.flushes ? format_of(how.to).flushed(result) : result;
}

void decode_f2f(Decoder& decoder) {
    Conversion how{take_real(decoder), take_real(decoder)};
    how.rounding = take_rounding(decoder);
    how.flushes = decoder.take("FTZ");
    take_result(decoder, bits_of(how.to));
    how.shift = take_real_source(decoder, how.from);
    decoder.emit(serial<converted>(), how);
}

U64 integral(U64 word, Conversion how) {
    const Bits a = how.source(word);
    if (format_of(how.from).is_nan(a)) return nan_from(how, a);
    return math::round_to_integral(format_of(how.from), a, how.rounding);
}

void decode_frnd(Decoder& decoder) {
    const Real type = take_real(decoder);
    Conversion how{type, type};
    how.rounding = take_integral_rounding(decoder);
    how.flushes = decoder.take("FTZ");
    take_result(decoder, bits_of(type));
    how.shift = take_real_source(decoder, type);
    decoder.emit(serial<integral>(), how);
}

U64 integer_from(U64 word, Conversion how) {
    const Bits a = how.source(word);
    if (format_of(how.from).is_nan(a))
        return how.nan_is_zero ? 0 : U64{1} << (how.integer.bits - 1);
    return math::to_integer(how.integer, format_of(how.from), a, how.rounding);
}

/// The usual case, kept apart to be vectorised.
U32 word_from_single(float a, Conversion how) {
    const double value =
        math::host::round_to_integral(flushed(a, how.flushes ? ~0U : 0), how.rounding);
    const double lowest = how.integer.is_signed ? -0x1p31 : 0;
    const double highest = lowest + (0x1p32 - 1);
    const double clamped = value < lowest ? lowest : value > highest ? highest : value;
    // Adding this leaves the integer in the low bits.
    return static_cast<U32>(std::bit_cast<U64>((std::isnan(a) ? 0 : clamped) + 0x1.8p52));
}

void decode_f2i(Decoder& decoder) {
    Conversion how{.from = take_real(decoder),
                   .integer = take_integer_type(decoder),
                   .rounding = take_integral_rounding(decoder),
                   .flushes = decoder.take("FTZ"),
                   .nan_is_zero = decoder.take("NTZ")};
    take_result(decoder, how.integer.bits);
    how.shift = take_real_source(decoder, how.from);
    const bool is_usual = how.from == Real::f32 && how.integer.bits == 32 && how.nan_is_zero;
    decoder.emit(is_usual ? vectorised<word_from_single>() : serial<integer_from>(), how);
}

U32 byte_pair(U32 a, U32 b, U32 rest, Conversion how) {
    return static_cast<U32>(rest << 16 | (integer_from(a, how) & 0xFF) << 8 |
                            (integer_from(b, how) & 0xFF));
}

void decode_f2ip(Decoder& decoder) {
    decoder.expect("F32");
    const Conversion how{.integer = {8, decoder.expect<bool>({{"S8", true}, {"U8", false}})},
                         .rounding = take_integral_rounding(decoder),
                         .nan_is_zero = decoder.take("NTZ")};
    decoder.result();
    for (int source = 0; source < 3; ++source) decoder.source();
    decoder.emit(serial<byte_pair>(), how);
}

U64 float_from(U64 word, Conversion how) {
    const U64 sign = how.integer.is_signed ? U64{1} << (how.integer.bits - 1) : 0;
    const U64 value = ((word >> how.shift & low_bits<U64>(how.integer.bits)) ^ sign) - sign;
    return math::from_integer(format_of(how.to), value, how.integer.is_signed, how.rounding);
}

/// The usual case, kept apart to be vectorised.
float single_from_word(U32 a, Conversion how) {
    const U32 bias = how.integer.is_signed ? 0 : 1U << 31;
    const double value = static_cast<S32>(a ^ bias) + (how.integer.is_signed ? 0 : 0x1p31);
    return math::host::narrow(value, how.rounding);
}

void decode_i2f(Decoder& decoder) {
    Conversion how{.to = take_real(decoder),
                   .integer = take_integer_type(decoder),
                   .rounding = take_rounding(decoder)};
    const int bits = how.integer.bits;
    take_result(decoder, bits_of(how.to));
    if (bits == 16) how.shift = decoder.selector<std::uint8_t>({{"", 0}, {"H1", 16}});
    if (bits == 8) {
        how.shift = decoder.selector<std::uint8_t>({{"", 0}, {"B1", 8}, {"B2", 16}, {"B3", 24}});
    }
    decoder.source(bits == 64 ? 2 : 1);
    if (bits != 64) decoder.add_source(row::zero);
    const bool is_usual = how.to == Real::f32 && bits == 32;
    decoder.emit(is_usual ? vectorised<single_from_word>() : serial<float_from>(), how);
}

enum class Short : std::uint8_t { f32, tf32, f16, bf16, e5m2, e4m3 };

struct Packing {
    Short to = Short::f16;
    Short from = Short::f32;
    Rounding rounding = Rounding::nearest_even;
    bool rectifies = false;
    bool stays_finite = false;

    static Format format(Short type) {
        constexpr std::array formats{math::f32,  math::tf32, math::f16,
                                     math::bf16, math::e5m2, math::e4m3};
        return formats[static_cast<std::size_t>(type)];
    }

    static unsigned width(Short type) {
        return 1 + format(type).exponent_bits + format(type).fraction_bits;
    }

    /// Whether the element rounds to more than E4M3 holds, which has no infinity.
    [[nodiscard]] bool overflows_e4m3(Bits element) const {
        constexpr Format roomier{5, 3};
        constexpr Bits largest = 0xBE;  // 448
        const Bits rounded = math::convert(roomier, format(from), element, {rounding});
        return (rounded & low_bits(8)) > largest;
    }

    /// Converts the element in the low bits.
    [[nodiscard]] U32 of(U32 word) const {
        constexpr U32 e4m3_nan = 0x7F;
        const Format result = format(to);
        const Bits element = word & low_bits(width(from));
        const Bits a = math::convert(result, format(from), element, {rounding});
        if (result.is_nan(a)) return static_cast<U32>(a);
        if (rectifies && result.is_negative(a)) return 0;
        if (to == Short::e4m3 && !stays_finite && overflows_e4m3(element)) return e4m3_nan;
        return static_cast<U32>(stays_finite && result.is_infinite(a) ? a - 1 : a);
    }
};

/// The elements go in from the right, below what stays of `rest`.
U32 packed(U32 a, U32 b, U32 rest, Packing how) {
    const unsigned width = Packing::width(how.to);
    return (rest << width | how.of(a)) << width | how.of(b);
}

U32 repacked(U32 pair, U32 rest, Packing how) {
    return packed(pair >> Packing::width(how.from), pair, rest, how);
}

U32 packed_alone(U32 a, Packing how) {
    return how.of(a) << (32 - Packing::width(how.to));
}

U32 merged(U32 a, U32 rest, Packing how) {
    return rest << 16 | how.of(a);
}

void decode_f2fp(Decoder& decoder) {
    const Choices<Short> types{{"F32", Short::f32},   {"TF32", Short::tf32}, {"F16", Short::f16},
                               {"BF16", Short::bf16}, {"E5M2", Short::e5m2}, {"E4M3", Short::e4m3}};
    const Packing how{decoder.take(types).value_or(Short::f16),
                      decoder.take(types).value_or(Short::f32), take_rounding(decoder),
                      decoder.take("RELU"), decoder.take("SATFINITE")};
    struct Layout {
        Handler handler;
        int sources;
        unsigned from_width;
        unsigned to_width;
    };
    const auto layout =
        decoder.expect<Layout>({{"PACK_AB", {serial<packed>(), 2, 32, 16}},
                                {"PACK_AB_MERGE_C", {serial<packed>(), 3, 32, 8}},
                                {"PACK_B", {serial<packed_alone>(), 1, 32, 19}},
                                {"MERGE_C", {serial<merged>(), 2, 32, 16}},
                                {"UNPACK_B", {serial<repacked>(), 1, 8, 16}},
                                {"UNPACK_B_MERGE_C", {serial<repacked>(), 2, 16, 8}}});
    if (layout.from_width != Packing::width(how.from) ||
        layout.to_width != Packing::width(how.to) ||
        (how.to == Short::bf16 && how.from != Short::f32)) {
        throw NotModelled{"this pair of types"};
    }
    decoder.result();
    for (int source = 0; source < layout.sources; ++source) decoder.source();
    decoder.add_source(row::zero);
    decoder.emit(layout.handler, how);
}

constexpr auto table = std::to_array<Form>({
    {"F2F", decode_f2f},
    {"F2FP", decode_f2fp},
    {"F2I", decode_f2i},
    {"F2IP", decode_f2ip},
    {"FRND", decode_frnd},
    {"I2F", decode_i2f},
    {"I2FP", decode_i2f},
});

}  // namespace
}  // namespace conversions

Forms convert_forms() {
    return conversions::table;
}

}  // namespace miscue::simulator::sass
