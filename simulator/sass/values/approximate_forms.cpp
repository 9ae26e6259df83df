// `MUFU`, the approximate unit. Its results are concrete: the nearest to the true value or, when a
// run is varied, one at an end of the unit's bound.
#include <algorithm>
#include <array>

#include "simulator/math/arithmetic.hpp"
#include "simulator/math/estimates.hpp"
#include "simulator/sass/values/conversions.hpp"
#include "simulator/sass/values/forms.hpp"

namespace miscue::simulator::sass {
namespace approximate {
namespace {

namespace estimates = math::estimates;
using estimates::Estimate;

Bits landed(Format format, const Estimate& estimate, Approximation where) {
    return where == Approximation::nearest
               ? estimates::rounded(format, estimate.value, Rounding::nearest_even)
               : estimates::at_bound(format, estimate, where == Approximation::high);
}

/// The unit takes an angle in turns.
double angle_of(double turns) {
    return 2 * std::numbers::pi * std::remainder(turns, 1.0);
}

Estimate sine(double turns) {
    return estimates::of_angle(2 * std::numbers::pi * turns, std::sin(angle_of(turns)));
}

Estimate cosine(double turns) {
    return estimates::of_angle(2 * std::numbers::pi * turns, std::cos(angle_of(turns)));
}

/// IEEE division and square roots correct the unit's result with these steps, which for a few
/// operands do not forgive all of its bound. A GPU's result is one that they forgive.
bool refines_to_reciprocal(float a, float result) {
    const Bits guess = std::bit_cast<U32>(result);
    const Bits error = std::bit_cast<U32>(std::fma(-a, result, 1.0F));
    return std::ranges::all_of(std::array{Rounding::nearest_even, Rounding::down, Rounding::up},
                               [&](Rounding rounding) {
                                   return math::fma(math::f32, guess, error, guess, {rounding}) ==
                                          math::rcp(math::f32, std::bit_cast<U32>(a), {rounding});
                               });
}

bool refines_to_root(float a, float result) {
    const float root = a * result;
    return std::fma(std::fma(-root, root, a), result / 2, root) == std::sqrt(a);
}

template <auto estimate, bool flushes = true>
U32 on_single(float a, Approximation where) {
    constexpr U32 flush = flushes ? ~0U : 0;
    const Estimate result = estimate(flushed(a, flush));
    const float value =
        where == Approximation::nearest
            ? static_cast<float>(result.value)
            : std::bit_cast<float>(static_cast<U32>(landed(math::f32, result, where)));
    return result_bits(flushed(value, flush));
}

template <auto estimate, auto refines>
U32 on_refined(float a, Approximation where) {
    const U32 nearest = on_single<estimate>(a, Approximation::nearest);
    if (where == Approximation::nearest) return nearest;
    U32 result = on_single<estimate>(a, where);
    if (!std::isnormal(a) || !std::isnormal(std::bit_cast<float>(result))) return nearest;
    // Near 1, so that no step underflows.
    const int shift = std::ilogb(a) / 2 * 2;
    const int result_shift = refines == refines_to_root ? shift / 2 : shift;
    const auto is_forgiven = [&] {
        return refines(std::ldexp(a, -shift),
                       std::ldexp(std::bit_cast<float>(result), result_shift));
    };
    while (result != nearest && !is_forgiven()) result += result < nearest ? 1 : -1;
    return result;
}

/// The unit's reciprocal is one of the two floats around the true one.
Estimate faithful_reciprocal(double a) {
    const double value = 1 / a;
    if (!std::isnormal(static_cast<float>(value)) || static_cast<float>(value) * a == 1)
        return {value};
    return {.value = value, .error = std::ldexp(1 - 0x1p-28, std::ilogb(value) - 23)};
}

template <auto estimate>
U32 on_high_word(U32 a, Approximation where) {
    constexpr Format format = estimates::high_word;
    const Estimate result = estimate(estimates::value_of(format, format.flushed(a)));
    return static_cast<U32>(format.flushed(landed(format, result, where)));
}

struct Half {
    Real type = Real::f16;
    std::uint8_t shift = 0;
    bool flushes = false;
};

template <auto estimate>
U32 on_half(U32 a, Approximation where, Half half) {
    const Format format = format_of(half.type);
    const auto flush = [&](Bits x) { return half.flushes ? format.flushed(x) : x; };
    const double value = estimates::value_of(format, flush(a >> half.shift & 0xFFFF));
    return static_cast<U32>(flush(landed(format, estimate(value, format), where)));
}

void decode_mufu(Decoder& decoder) {
    Half half{take_real(decoder)};
    if (half.type == Real::f64) throw NotModelled{"the suffix `.F64`"};
    Handler handler = nullptr;
    if (half.type == Real::f32) {
        handler = decoder.expect<Handler>({
            {"RCP", serial<on_refined<faithful_reciprocal, refines_to_reciprocal>>()},
            {"RSQ", serial<on_refined<estimates::rsqrt, refines_to_root>>()},
            {"SQRT", serial<on_single<estimates::sqrt>>()},
            {"SIN", serial<on_single<sine>>()},
            {"COS", serial<on_single<cosine>>()},
            {"EX2", serial<on_single<estimates::ex2>>()},
            {"LG2", serial<on_single<estimates::lg2>>()},
            {"TANH", serial<on_single<estimates::tanh, false>>()},
            {"RCP64H", serial<on_high_word<estimates::gross_rcp>>()},
            {"RSQ64H", serial<on_high_word<estimates::gross_rsqrt>>()},
        });
    } else if (decoder.take("EX2")) {
        half.flushes = half.type == Real::bf16;
        handler = serial<on_half<estimates::ex2_half>>();
    } else {
        decoder.expect("TANH");
        handler = serial<on_half<estimates::tanh_half>>();
    }
    decoder.result();
    if (half.type == Real::f32) {
        decoder.float_source();
    } else {
        half.shift = take_real_source(decoder, half.type);
    }
    decoder.emit(handler, half);
}

constexpr auto table = std::to_array<Form>({{"MUFU", decode_mufu}});

}  // namespace
}  // namespace approximate

Forms approximate_forms() {
    return approximate::table;
}

}  // namespace miscue::simulator::sass
