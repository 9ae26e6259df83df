// Arithmetic and comparison in single and double precision.
#include <array>

#include "simulator/math/arithmetic.hpp"
#include "simulator/math/host.hpp"
#include "simulator/sass/values/comparison.hpp"
#include "simulator/sass/values/floats.hpp"
#include "simulator/sass/values/forms.hpp"

namespace miscue::simulator::sass {
namespace floats {
namespace {

struct Arithmetic {
    Rounding rounding = Rounding::nearest_even;
    U32 flush = 0;
    U32 saturate = 0;
    float scale = 1;

    [[nodiscard]] bool is_plain() const {
        return rounding == Rounding::nearest_even && flush == 0 && saturate == 0 && scale == 1;
    }
};

Arithmetic take_arithmetic(Decoder& decoder) {
    return {take_rounding(decoder), take_mask(decoder, "FTZ"), take_mask(decoder, "SAT")};
}

/// `exact` may be rounded to odd. It is tiny if it would be so with no limit on the exponent.
U32 finished(double exact, const Arithmetic& how) {
    const float rounded = math::host::narrow(exact, how.rounding);
    const float lifted = math::host::narrow(exact * 0x1p40, how.rounding);
    const U32 tiny = std::fabs(lifted) < 0x1p-86F ? how.flush : 0;
    const U32 bits = result_bits(rounded) & ~(tiny >> 1);
    const auto clamped = std::bit_cast<U32>(saturated(std::bit_cast<float>(bits)));
    return (clamped & how.saturate) | (bits & ~how.saturate);
}

U32 plain_add(float a, float b) {
    return result_bits(a + b);
}

U32 plain_multiply(float a, float b) {
    return result_bits(a * b);
}

U32 plain_fused(float a, float b, float c) {
    return result_bits(std::fma(a, b, c));
}

U32 fused(float a, float b, float c, Arithmetic how) {
    return finished(math::host::fma_to_odd(flushed(a, how.flush), flushed(b, how.flush),
                                           flushed(c, how.flush), how.rounding),
                    how);
}

U32 add(float a, float b, Arithmetic how) {
    return fused(a, 1, b, how);
}

U32 multiply(float a, float b, Arithmetic how) {
    return finished(double{flushed(a, how.flush)} * how.scale * flushed(b, how.flush), how);
}

template <auto plain, auto general>
void finish_single(Decoder& decoder, const Arithmetic& how, int sources) {
    decoder.result();
    for (int source = 0; source < sources; ++source) decoder.float_source();
    decoder.emit(how.is_plain() ? vectorised<plain>() : vectorised<general>(), how);
}

void decode_fadd(Decoder& decoder) {
    finish_single<plain_add, add>(decoder, take_arithmetic(decoder), 2);
}

void decode_fmul(Decoder& decoder) {
    Arithmetic how = take_arithmetic(decoder);
    how.scale = decoder
                    .take<float>(
                        {{"M2", 2}, {"M4", 4}, {"M8", 8}, {"D2", 0.5}, {"D4", 0.25}, {"D8", 0.125}})
                    .value_or(1);
    finish_single<plain_multiply, multiply>(decoder, how, 2);
}

void decode_ffma(Decoder& decoder) {
    finish_single<plain_fused, fused>(decoder, take_arithmetic(decoder), 3);
}

/// A NaN result is the last of `sources` that is one, made quiet, or else a fixed NaN.
template <class... Doubles>
double with_payload(double result, Doubles... sources) {
    constexpr U64 quiet = math::f64.smallest_normal() / 2;
    U64 nan = math::f64.sign_bit() | math::f64.infinity();
    ((nan = std::isnan(sources) ? std::bit_cast<U64>(sources) : nan), ...);
    return std::isnan(result) ? std::bit_cast<double>(nan | quiet) : result;
}

template <auto soft, class... Doubles>
double directed(const Arithmetic& how, Doubles... sources) {
    return std::bit_cast<double>(soft(math::f64, std::bit_cast<Bits>(sources)..., {how.rounding}));
}

template <bool is_plain>
double add_doubles(double a, double b, Arithmetic how) {
    return with_payload(is_plain ? a + b : directed<math::add>(how, a, b), a, b);
}

template <bool is_plain>
double multiply_doubles(double a, double b, Arithmetic how) {
    return with_payload(is_plain ? a * b : directed<math::mul>(how, a, b), a, b);
}

template <bool is_plain>
double fused_doubles(double a, double b, double c, Arithmetic how) {
    return with_payload(is_plain ? std::fma(a, b, c) : directed<math::fma>(how, a, b, c), a, c, b);
}

template <auto plain, auto general, int sources>
void decode_double(Decoder& decoder) {
    const Arithmetic how{take_rounding(decoder)};
    decoder.result(2);
    for (int source = 0; source < sources; ++source) decoder.payload_source(math::f64);
    decoder.emit(how.is_plain() ? vectorised<plain>() : serial<general>(), how);
}

struct FloatComparison {
    Comparison comparison;
    U32 flush = 0;
    U32 if_true = ~0U;

    [[nodiscard]] U32 of(float a, float b) const {
        return comparison.of(flushed(a, flush), flushed(b, flush));
    }
};

std::tuple<bool, bool> compare(float a, float b, bool predicate, FloatComparison how) {
    return how.comparison.both(how.of(a, b), predicate);
}

U32 compare_to_word(float a, float b, bool predicate, FloatComparison how) {
    return -how.comparison.joined(how.of(a, b), predicate) & how.if_true;
}

void take_pair_and_predicate(Decoder& decoder, unsigned words) {
    for (int source = 0; source < 2; ++source) {
        words == 2 ? decoder.payload_source(math::f64) : decoder.float_source();
    }
    decoder.predicate_source();
}

void decode_fsetp(Decoder& decoder) {
    const FloatComparison how{take_comparison(decoder), take_mask(decoder, "FTZ")};
    decoder.predicate_result();
    decoder.predicate_result();
    take_pair_and_predicate(decoder, 1);
    decoder.emit(vectorised<compare>(), how);
}

void decode_fset(Decoder& decoder) {
    decoder.expect("BF");
    const FloatComparison how{take_comparison(decoder), take_mask(decoder, "FTZ"), math::f32.one()};
    decoder.result();
    take_pair_and_predicate(decoder, 1);
    decoder.emit(vectorised<compare_to_word>(), how);
}

std::tuple<bool, bool> compare_doubles(double a, double b, bool predicate, Comparison how) {
    return how.both(how.of(a, b), predicate);
}

/// Whether `a` is the minimum or the maximum, and whether both are NaNs.
template <bool is_min>
std::tuple<bool, bool> rank_doubles(U64 a, U64 b, bool predicate, Comparison how) {
    const bool a_is_nan = math::f64.is_nan(a);
    const bool b_is_nan = math::f64.is_nan(b);
    const bool wins = is_below(math::f64, b, a) != is_min;
    return {how.joined(!a_is_nan && (b_is_nan || wins) ? 1 : 0, predicate) != 0,
            a_is_nan && b_is_nan};
}

void decode_dsetp(Decoder& decoder) {
    const auto ranking = decoder.take<Handler>(
        {{"MIN", serial<rank_doubles<true>>()}, {"MAX", serial<rank_doubles<false>>()}});
    const Comparison how = ranking ? take_joining(decoder) : take_comparison(decoder);
    decoder.predicate_result();
    decoder.predicate_result();
    take_pair_and_predicate(decoder, 2);
    decoder.emit(ranking.value_or(vectorised<compare_doubles>()), how);
}

/// The usual case, kept apart to be vectorised.
U32 plain_extreme(float a, float b, bool is_min) {
    const auto rank = [](float x) {
        const auto bits = std::bit_cast<S32>(x);
        return bits ^ (bits >> 31 & 0x7FFF'FFFF);
    };
    const float best = ((rank(a) < rank(b) ? 1U : 0U) ^ (is_min ? 0U : 1U)) != 0 ? a : b;
    return result_bits(std::isnan(a) ? b : std::isnan(b) ? a : best);
}

U32 extreme(U32 a, U32 b, bool is_min, Extreme how) {
    return static_cast<U32>(extreme_of(math::f32, a, b, is_min, how));
}

void decode_fmnmx(Decoder& decoder) {
    const Extreme how = take_extreme(decoder);
    decoder.result();
    take_extreme_sources(decoder, how, [&] { decoder.float_source(); });
    decoder.predicate_source();
    const bool is_plain = !how.flushes && !how.keeps_nan && !how.xors_signs;
    decoder.emit(is_plain ? vectorised<plain_extreme>() : serial<extreme>(), how);
}

/// Whether a quotient needs more care than a reciprocal and two corrections give.
bool needs_slow_division(U32 a, U32 b) {
    const auto exponent = [](U32 x) { return static_cast<int>(x >> 23 & 0xFF) - 127; };
    const int gap = exponent(a) - exponent(b);
    return exponent(a) <= -103 || exponent(a) >= 128 || exponent(b) <= -126 || exponent(b) >= 125 ||
           gap <= -125 || gap >= 127;
}

void decode_fchk(Decoder& decoder) {
    decoder.predicate_result();
    decoder.float_source();
    decoder.float_source();
    decoder.emit(vectorised<needs_slow_division>());
}

constexpr auto table = std::to_array<Form>({
    {"DADD", decode_double<add_doubles<true>, add_doubles<false>, 2>},
    {"DFMA", decode_double<fused_doubles<true>, fused_doubles<false>, 3>},
    {"DMUL", decode_double<multiply_doubles<true>, multiply_doubles<false>, 2>},
    {"DSETP", decode_dsetp},
    {"FADD", decode_fadd},
    {"FCHK", decode_fchk},
    {"FFMA", decode_ffma},
    {"FMNMX", decode_fmnmx},
    {"FMUL", decode_fmul},
    {"FSET", decode_fset},
    {"FSETP", decode_fsetp},
});

}  // namespace
}  // namespace floats

Forms float_forms() {
    return floats::table;
}

}  // namespace miscue::simulator::sass
