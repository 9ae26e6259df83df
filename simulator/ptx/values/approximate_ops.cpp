// Instructions for which PTX promises only a bound. The bounds are those of PTX ISA 9.1.
#include <algorithm>
#include <numbers>

#include "simulator/math/conversion.hpp"
#include "simulator/ptx/values/floats.hpp"

namespace miscue::simulator::ptx::values {
namespace approximate_ops {
namespace {

/// The true result, and how far from it the instruction may land. With no error it is exact.
struct Estimate {
    double value = 0;
    double error = 0;
    int ulps = 0;  ///< Instead of `error`: steps from the correctly rounded result.
    double limit = std::numeric_limits<double>::infinity();  ///< Of the magnitude.
};

Estimate within_fraction(double value, double fraction) {
    return {.value = value, .error = std::fabs(value) * fraction};
}

Bits rounded(Format format, double value, Rounding rounding) {
    return math::convert(format, math::f64, std::bit_cast<Bits>(value), {rounding});
}

double value_of(Format format, Bits a) {
    return std::bit_cast<double>(math::convert(math::f64, format, a, {}));
}

/// A result that only just overflows may come back into range, but not one that is far beyond it.
Bits stepped(Format format, const Estimate& estimate, bool high) {
    const Bits nearest = rounded(format, estimate.value, Rounding::nearest_even);
    const double magnitude = std::fabs(estimate.value);
    const bool in_reach = magnitude * (1 - 0x1p-20) < value_of(format, format.largest()) &&
                          magnitude * 4 > value_of(format, 1);
    if (!in_reach) return nearest;
    const S64 steps = high != format.is_negative(nearest) ? estimate.ulps : -estimate.ulps;
    const S64 moved = static_cast<S64>(format.magnitude(nearest)) + steps;
    return (nearest & format.sign_bit()) | std::clamp<S64>(moved, 0, format.infinity());
}

/// The result at one end of the bound.
Bits at_bound(Format format, const Estimate& estimate, bool high) {
    if (estimate.error == 0 || !std::isfinite(estimate.value))
        return stepped(format, estimate, high);
    const Bits nearest = rounded(format, estimate.value, Rounding::nearest_even);
    if (format.is_infinite(nearest)) return nearest;
    const double end = std::clamp(estimate.value + (high ? estimate.error : -estimate.error),
                                  -estimate.limit, estimate.limit);
    // Subnormals lie further apart than a relative bound is wide, and a GPU takes either neighbour.
    const bool outward = std::fabs(end) < value_of(format, format.smallest_normal());
    const Bits result = rounded(format, end, high == outward ? Rounding::up : Rounding::down);
    const double beyond_nearest = value_of(format, result) - value_of(format, nearest);
    return (high ? beyond_nearest > 0 : beyond_nearest < 0) ? result : nearest;
}

Bits landed(Format format, const Estimate& estimate, Approximation where) {
    return where == Approximation::nearest
               ? rounded(format, estimate.value, Rounding::nearest_even)
               : at_bound(format, estimate, where == Approximation::high);
}

Estimate rcp(double a) {
    return {.value = 1 / a, .ulps = 1};
}

Estimate div_full(double a, double b) {
    return {.value = a / b, .ulps = 2};
}

/// PTX ISA, "div": this is a × (1 / b), and a subnormal reciprocal is flushed.
Estimate div_approx(double a, double b) {
    return div_full(a, std::fabs(b) > 0x1p126 ? b * std::numeric_limits<double>::infinity() : b);
}

Estimate sqrt(double a) {
    return within_fraction(std::sqrt(a), 0x1p-23);
}

Estimate rsqrt(double a) {
    return within_fraction(1 / std::sqrt(a), std::exp2(-22.9));
}

/// Far from zero nothing is promised, so the result may be any sine.
Estimate of_angle(double angle, double value) {
    const double turns = std::fabs(angle) / (2 * std::numbers::pi);
    const double error = turns <= 1 ? std::exp2(-20.5) : turns <= 50 ? std::exp2(-14.7) : 2;
    return {.value = value, .error = angle == 0 ? 0 : error, .limit = 1};
}

Estimate sin(double a) {
    return of_angle(a, std::sin(a));
}

Estimate cos(double a) {
    return of_angle(a, std::cos(a));
}

Estimate lg2(double a) {
    const double value = std::log2(a);
    return {.value = value, .error = std::max(std::fabs(value), 1.0) * 0x1p-22};
}

Estimate ex2(double a) {
    return {.value = std::exp2(a), .ulps = a == 0 ? 0 : 2};
}

Estimate tanh(double a) {
    const double value = std::tanh(a);
    const bool exact = std::isinf(a) || std::fabs(a) < std::numeric_limits<float>::min();
    return {.value = value, .error = exact ? 0 : std::fabs(value) * 0x1p-11, .limit = 1};
}

Estimate ex2_half(double a, Format format) {
    const double fraction = format == math::f16 ? std::exp2(-9.9) : 0x1p-7;
    return within_fraction(std::exp2(a), a == 0 ? 0 : fraction);
}

Estimate tanh_half(double a, Format format) {
    // PTX ISA says 2^-8 for bf16, which an H200 just exceeds.
    const double error = std::exp2(format == math::f16 ? -10.987 : -7.999);
    return {.value = std::tanh(a), .error = a == 0 || std::isinf(a) ? 0 : error, .limit = 1};
}

/// The high word of an f64, on which `rcp.approx.ftz.f64` and its kin work.
constexpr Format high_word{11, 20};
/// PTX ISA gives no bound for those two. This one holds for all that the GPU was asked.
constexpr int high_word_ulps = 1;

Estimate gross_rcp(double a) {
    return {.value = 1 / a, .ulps = high_word_ulps};
}

Estimate gross_rsqrt(double a) {
    return {.value = 1 / std::sqrt(a), .ulps = high_word_ulps};
}

/// The bound is that of `rsqrt` in the CUDA Programming Guide, as PTX ISA gives none.
U64 rsqrt_f64(double a, Approximation where) {
    const auto value = static_cast<double>(1 / std::sqrt(static_cast<long double>(a)));
    return landed(math::f64, {.value = value, .ulps = 1}, where);
}

template <auto estimate, class... Singles>
struct OnSingles {
    static float nearest(Modifiers /*unused*/, Singles... a) {
        return static_cast<float>(estimate(a...).value);
    }

    static float moved(Singles... a, Modifiers m, Approximation where) {
        const Bits result = landed(math::f32, estimate(flushed_if_ftz(m, a)...), where);
        return std::bit_cast<float>(static_cast<U32>(flushed_if_ftz(m, math::f32, result)));
    }

    /// Nearly every run asks for the nearest result, so only that has a vectorised loop.
    template <Variant variant>
    static void run(void* const* rows, U64 detail, const ValueContext& context) {
        const bool moves = context.variation.approximation != Approximation::nearest;
        ((moves ? serial<moved>() : on_f32<nearest>({})).*variant)(rows, detail, context);
    }

    static Routine select(Modifiers /*unused*/) {
        return {run<&Routine::portable>, run<&Routine::vector>, true};
    }
};

template <auto estimate>
constexpr auto unary = OnSingles<estimate, float>::select;
template <auto estimate>
constexpr auto binary = OnSingles<estimate, float, float>::select;

template <auto estimate>
U32 halves(U32 packed, Modifiers m, Approximation where) {
    const Format format = m.format();
    const auto one = [&](Bits a) {
        const Bits result =
            landed(format, estimate(value_of(format, flushed_if_ftz(m, format, a)), format), where);
        return flushed_if_ftz(m, format, result);
    };
    return for_elements(m.type(), one, packed);
}

template <auto estimate>
U64 gross(U64 a, Approximation where) {
    const Bits result =
        landed(high_word, estimate(value_of(high_word, high_word.flushed(a >> 32))), where);
    return high_word.flushed(result) << 32;
}

constexpr auto table = std::to_array<Instruction>({
    {"rcp approx [ftz] f32", "A <- A", unary<rcp>},
    {"rcp approx ftz f64", "A <- A", serial<gross<gross_rcp>>},
    {"div approx [ftz] f32", "A <- A A", binary<div_approx>},
    {"div full [ftz] f32", "A <- A A", binary<div_full>},
    {"sqrt approx [ftz] f32", "A <- A", unary<sqrt>},
    {"rsqrt approx [ftz] f32", "A <- A", unary<rsqrt>},
    {"rsqrt approx f64", "A <- A", serial<rsqrt_f64>},
    {"rsqrt approx ftz f64", "A <- A", serial<gross<gross_rsqrt>>},
    {"sin approx [ftz] f32", "A <- A", unary<sin>},
    {"cos approx [ftz] f32", "A <- A", unary<cos>},
    {"lg2 approx [ftz] f32", "A <- A", unary<lg2>},
    {"ex2 approx [ftz] f32", "A <- A", unary<ex2>},
    {"ex2 approx f16|f16x2", "A <- A", serial<halves<ex2_half>>},
    {"ex2 approx ftz bf16|bf16x2", "A <- A", serial<halves<ex2_half>>},
    {"tanh approx f32", "A <- A", unary<tanh>},
    {"tanh approx f16|f16x2|bf16|bf16x2", "A <- A", serial<halves<tanh_half>>},
});

}  // namespace
}  // namespace approximate_ops

std::span<const Instruction> approximate_instructions() {
    return approximate_ops::table;
}

}  // namespace miscue::simulator::ptx::values
