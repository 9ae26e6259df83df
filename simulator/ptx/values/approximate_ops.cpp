// Instructions for which PTX promises only a bound.
#include "simulator/math/estimates.hpp"
#include "simulator/ptx/values/floats.hpp"

namespace miscue::simulator::ptx::values {
namespace approximate_ops {
namespace {

using namespace math::estimates;

Bits landed(Format format, const Estimate& estimate, Approximation where) {
    return where == Approximation::nearest
               ? rounded(format, estimate.value, Rounding::nearest_even)
               : at_bound(format, estimate, where == Approximation::high);
}

Estimate div_full(double a, double b) {
    return {.value = a / b, .ulps = 2};
}

/// PTX ISA, "div": this is a × (1 / b), and a subnormal reciprocal is flushed.
Estimate div_approx(double a, double b) {
    return div_full(a, std::fabs(b) > 0x1p126 ? b * std::numeric_limits<double>::infinity() : b);
}

Estimate sin(double a) {
    return of_angle(a, std::sin(a));
}

Estimate cos(double a) {
    return of_angle(a, std::cos(a));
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
    {"sqrt approx [ftz] f32", "A <- A", unary<math::estimates::sqrt>},
    {"rsqrt approx [ftz] f32", "A <- A", unary<rsqrt>},
    {"rsqrt approx f64", "A <- A", serial<rsqrt_f64>},
    {"rsqrt approx ftz f64", "A <- A", serial<gross<gross_rsqrt>>},
    {"sin approx [ftz] f32", "A <- A", unary<sin>},
    {"cos approx [ftz] f32", "A <- A", unary<cos>},
    {"lg2 approx [ftz] f32", "A <- A", unary<lg2>},
    {"ex2 approx [ftz] f32", "A <- A", unary<ex2>},
    {"ex2 approx f16|f16x2", "A <- A", serial<halves<ex2_half>>},
    {"ex2 approx ftz bf16|bf16x2", "A <- A", serial<halves<ex2_half>>},
    {"tanh approx f32", "A <- A", unary<math::estimates::tanh>},
    {"tanh approx f16|f16x2|bf16|bf16x2", "A <- A", serial<halves<tanh_half>>},
});

}  // namespace
}  // namespace approximate_ops

std::span<const Instruction> approximate_instructions() {
    return approximate_ops::table;
}

}  // namespace miscue::simulator::ptx::values
