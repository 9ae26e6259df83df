// Float instructions that never round: signs, `min` and `max`, and `testp`.
#include "simulator/ptx/values/floats.hpp"

namespace miscue::simulator::ptx::values {
namespace sign_ops {
namespace {

template <class F>
constexpr Cell<F> sign_bit = Cell<F>{1} << (width_of<F> - 1);

template <class F>
F neg(Modifiers /*unused*/, F a) {
    return -a;
}

template <class F>
F abs(Modifiers /*unused*/, F a) {
    return std::fabs(a);
}

/// PTX ISA, "copysign": the sign comes first, unlike in C.
constexpr auto copysign = []<class T>(T sign, T magnitude) -> T {
    return (sign & sign_bit<T>) | (magnitude & ~sign_bit<T>);
};

/// PTX ISA, "min": a number wins over a NaN unless there is `.NaN`, and -0 is below +0.
template <bool larger, class F>
F extreme(Modifiers m, F a, F b) {
    using Word = Cell<F>;
    const Word signs = (std::bit_cast<Word>(a) ^ std::bit_cast<Word>(b)) & sign_bit<F>;
    const Word kept = ~(sign_bit<F> & m.mask<Word>(Flag::abs));
    const Word a_bits = std::bit_cast<Word>(a) & kept;
    const Word b_bits = std::bit_cast<Word>(b) & kept;
    a = std::bit_cast<F>(a_bits);
    b = std::bit_cast<F>(b_bits);

    Word best = (larger ? a > b : a < b) ? a_bits : b_bits;
    best = a == b ? (larger ? a_bits & b_bits : a_bits | b_bits) : best;
    best = std::isnan(b) ? a_bits : best;
    best |= std::isunordered(a, b) ? m.mask<Word>(Flag::keep_nan) : 0;
    return std::bit_cast<F>(best | (signs & m.mask<Word>(Flag::xorsign)));
}

template <bool larger>
float extreme_of_three(Modifiers m, float a, float b, float c) {
    return extreme<larger>(m, extreme<larger>(m, a, b), c);
}

template <class F>
constexpr auto min = extreme<false, F>;
template <class F>
constexpr auto max = extreme<true, F>;

template <class T>
bool testp(T a, Modifiers m) {
    const Format format = m.format();
    switch (m.choice) {
        case Choice::finite: return format.is_finite(a);
        case Choice::infinite: return format.is_infinite(a);
        case Choice::number: return !format.is_nan(a);
        case Choice::notanumber: return format.is_nan(a);
        // PTX ISA, "testp": the zeros count as normal.
        case Choice::normal: return format.is_finite(a) && !format.is_subnormal(a);
        default: return format.is_subnormal(a);
    }
}

constexpr auto table = std::to_array<Instruction>({
    {"neg [ftz] f32", "A <- A", on_f32<neg<float>>},
    {"neg f64", "A <- A", on_f64<neg<double>>},
    {"neg [ftz] f16|f16x2", "A <- A", on_halves<neg<float>>},
    {"neg bf16|bf16x2", "A <- A", on_halves<neg<float>>},

    {"abs [ftz] f32", "A <- A", on_f32<abs<float>>},
    {"abs f64", "A <- A", on_f64<abs<double>>},
    {"abs [ftz] f16|f16x2", "A <- A", on_halves<abs<float>>},
    {"abs bf16|bf16x2", "A <- A", on_halves<abs<float>>},

    {"copysign f32|f64", "A <- A A", one_of<copysign, U32, U64>},

    {"min [ftz] [NaN] f32", "A <- A A", on_f32<min<float>>},
    {"min [ftz] [NaN] xorsign abs f32", "A <- A A", on_f32<min<float>>},
    {"min [ftz] [NaN] [abs] f32", "A <- A A A", on_f32<extreme_of_three<false>>, "sm_100"},
    {"min f64", "A <- A A", on_f64<min<double>>},
    {"min [ftz] [NaN] f16|f16x2", "A <- A A", on_halves<min<float>>},
    {"min [ftz] [NaN] xorsign abs f16|f16x2", "A <- A A", on_halves<min<float>>},
    {"min [NaN] bf16|bf16x2", "A <- A A", on_halves<min<float>>},
    {"min [NaN] xorsign abs bf16|bf16x2", "A <- A A", on_halves<min<float>>},

    {"max [ftz] [NaN] f32", "A <- A A", on_f32<max<float>>},
    {"max [ftz] [NaN] xorsign abs f32", "A <- A A", on_f32<max<float>>},
    {"max [ftz] [NaN] [abs] f32", "A <- A A A", on_f32<extreme_of_three<true>>, "sm_100"},
    {"max f64", "A <- A A", on_f64<max<double>>},
    {"max [ftz] [NaN] f16|f16x2", "A <- A A", on_halves<max<float>>},
    {"max [ftz] [NaN] xorsign abs f16|f16x2", "A <- A A", on_halves<max<float>>},
    {"max [NaN] bf16|bf16x2", "A <- A A", on_halves<max<float>>},
    {"max [NaN] xorsign abs bf16|bf16x2", "A <- A A", on_halves<max<float>>},

    {"testp finite|infinite|number|notanumber|normal|subnormal f32", "pred <- A",
     serial<testp<U32>>},
    {"testp finite|infinite|number|notanumber|normal|subnormal f64", "pred <- A",
     serial<testp<U64>>},
});

}  // namespace
}  // namespace sign_ops

std::span<const Instruction> sign_instructions() {
    return sign_ops::table;
}

}  // namespace miscue::simulator::ptx::values
