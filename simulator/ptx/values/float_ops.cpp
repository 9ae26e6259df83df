// Correctly rounded arithmetic: PTX ISA, "Floating-Point Instructions", and their half and mixed
// precision kin. The host computes what it can do exactly; the rest is done on integers.
#include <algorithm>

#include "simulator/math/arithmetic.hpp"
#include "simulator/math/conversion.hpp"
#include "simulator/ptx/values/floats.hpp"

namespace miscue::simulator::ptx::values {
namespace float_ops {
namespace {

/// Rounded to nearest. An f32 has over twice the digits of a half, so rounding a sum or a product
/// of halves to f32 first does no harm.
template <class F>
struct Nearest {
    static F add(Modifiers /*unused*/, F a, F b) { return a + b; }
    static F sub(Modifiers /*unused*/, F a, F b) { return a - b; }
    static F mul(Modifiers /*unused*/, F a, F b) { return a * b; }
    static F fma(Modifiers /*unused*/, F a, F b, F c) { return std::fma(a, b, c); }
    static F div(Modifiers /*unused*/, F a, F b) { return a / b; }
    static F rcp(Modifiers /*unused*/, F a) { return 1 / a; }
    static F sqrt(Modifiers /*unused*/, F a) { return std::sqrt(a); }
};
using Single = Nearest<float>;
using Double = Nearest<double>;

/// f32, rounded in a direction.
struct Directed {
    static float fma(Modifiers m, float a, float b, float c) {
        return math::host::narrow(math::host::fma_to_odd(a, b, c, m.rounding), m.rounding);
    }
    static float add(Modifiers m, float a, float b) { return fma(m, a, 1, b); }
    static float sub(Modifiers m, float a, float b) { return fma(m, a, 1, -b); }
    static float mul(Modifiers m, float a, float b) {
        return math::host::narrow(static_cast<double>(a) * b, m.rounding);
    }
};

float fma_for_halves(Modifiers m, float a, float b, float c) {
    return math::host::narrow_to_odd(math::host::fma_to_odd(a, b, c, m.rounding));
}

/// Any format, in any mode.
struct Soft {
    static Bits add(Modifiers m, Bits a, Bits b) { return math::add(m.format(), a, b, m.mode()); }
    static Bits sub(Modifiers m, Bits a, Bits b) { return add(m, a, b ^ m.format().sign_bit()); }
    static Bits mul(Modifiers m, Bits a, Bits b) { return math::mul(m.format(), a, b, m.mode()); }
    static Bits fma(Modifiers m, Bits a, Bits b, Bits c) {
        return math::fma(m.format(), a, b, c, m.mode());
    }
    static Bits div(Modifiers m, Bits a, Bits b) { return math::div(m.format(), a, b, m.mode()); }
    static Bits rcp(Modifiers m, Bits a) { return math::rcp(m.format(), a, m.mode()); }
    static Bits sqrt(Modifiers m, Bits a) { return math::sqrt(m.format(), a, m.mode()); }
};

/// An f32 result, with halves in place of all sources but the last.
struct Mixed {
    static Bits widened(U16 a, Modifiers m) { return math::convert(math::f32, m.format(1), a, {}); }
    static U32 add(U16 a, U32 c, Modifiers m) {
        return clamped(m, math::f32, Soft::add(m, widened(a, m), c));
    }
    static U32 sub(U16 a, U32 c, Modifiers m) { return add(a, c ^ math::f32.sign_bit(), m); }
    static U32 fma(U16 a, U16 b, U32 c, Modifiers m) {
        return clamped(m, math::f32, Soft::fma(m, widened(a, m), widened(b, m), c));
    }
};

/// With `.ftz`, a product or quotient that the host rounds up to the smallest normal may still be
/// tiny (see `math::Mode`). The rare warp that has such a result is computed again on integers.
template <auto select_host, auto soft, std::size_t source_count>
struct Underflowing {
    template <Variant variant>
    static void run(void* const* rows, U64 detail, const ValueContext& context) {
        const auto m = std::bit_cast<Modifiers>(detail);
        alignas(32) std::array<U32, lanes::count> results;
        std::array<void*, 1 + source_count> trial{results.data()};
        std::copy_n(rows + 1, source_count, trial.begin() + 1);
        (select_host(m).*variant)(trial.data(), detail, context);

        const auto magnitude = static_cast<U32>(m.format().magnitude(~Bits{0}));
        const auto edge = static_cast<U32>(m.format().smallest_normal());
        U32 at_edge = 0;
        for (const U32 result : results) {
            at_edge |= ((result & magnitude) == edge ? 1 : 0) |
                       ((result >> 16 & magnitude) == edge ? 1 : 0);
        }
        if (at_edge != 0) return on_bits<soft>(m).portable(rows, detail, context);
        std::ranges::copy(results, static_cast<U32*>(rows[0]));
    }

    static Routine select(Modifiers m) {
        return m.has(Flag::ftz) ? Routine{run<&Routine::portable>, run<&Routine::vector>}
                                : select_host(m);
    }
};

template <auto select_host>
constexpr auto product = Underflowing<select_host, Soft::mul, 2>::select;
template <auto select_host>
constexpr auto fused = Underflowing<select_host, Soft::fma, 3>::select;
template <auto select_host>
constexpr auto quotient = Underflowing<select_host, Soft::div, 2>::select;

constexpr auto table = std::to_array<Instruction>({
    {"add [rn] [ftz] [sat] f32", "A <- A A", on_f32<Single::add>},
    {"add rz|rm|rp [ftz] [sat] f32", "A <- A A", on_f32<Directed::add>},
    {"add [rn] f64", "A <- A A", on_f64<Double::add>},
    {"add rz|rm|rp f64", "A <- A A", on_bits<Soft::add>},
    {"add [rn] [ftz] [sat] f16|f16x2", "A <- A A", on_halves<Single::add>},
    {"add [rn] bf16|bf16x2", "A <- A A", on_halves<Single::add>},
    {"add [rn|rz|rm|rp] [ftz] f32x2", "A <- A A", on_bits<Soft::add>, "sm_100"},
    {"add [rn|rz|rm|rp] [sat] f32 f16|bf16", "A <- B A", serial<Mixed::add>, "sm_100"},

    {"sub [rn] [ftz] [sat] f32", "A <- A A", on_f32<Single::sub>},
    {"sub rz|rm|rp [ftz] [sat] f32", "A <- A A", on_f32<Directed::sub>},
    {"sub [rn] f64", "A <- A A", on_f64<Double::sub>},
    {"sub rz|rm|rp f64", "A <- A A", on_bits<Soft::sub>},
    {"sub [rn] [ftz] [sat] f16|f16x2", "A <- A A", on_halves<Single::sub>},
    {"sub [rn] bf16|bf16x2", "A <- A A", on_halves<Single::sub>},
    {"sub [rn|rz|rm|rp] [ftz] f32x2", "A <- A A", on_bits<Soft::sub>, "sm_100"},
    {"sub [rn|rz|rm|rp] [sat] f32 f16|bf16", "A <- B A", serial<Mixed::sub>, "sm_100"},

    {"mul [rn] [ftz] [sat] f32", "A <- A A", product<on_f32<Single::mul>>},
    {"mul rz|rm|rp [ftz] [sat] f32", "A <- A A", product<on_f32<Directed::mul>>},
    {"mul [rn] f64", "A <- A A", on_f64<Double::mul>},
    {"mul rz|rm|rp f64", "A <- A A", on_bits<Soft::mul>},
    {"mul [rn] [ftz] [sat] f16|f16x2", "A <- A A", product<on_halves<Single::mul>>},
    {"mul [rn] bf16|bf16x2", "A <- A A", on_halves<Single::mul>},
    {"mul [rn|rz|rm|rp] [ftz] f32x2", "A <- A A", on_bits<Soft::mul>, "sm_100"},

    {"fma rn [ftz] [sat] f32", "A <- A A A", fused<on_f32<Single::fma>>},
    {"fma rz|rm|rp [ftz] [sat] f32", "A <- A A A", fused<on_f32<Directed::fma>>},
    {"fma rn f64", "A <- A A A", on_f64<Double::fma>},
    {"fma rz|rm|rp f64", "A <- A A A", on_bits<Soft::fma>},
    {"fma rn [ftz] [sat|relu] f16|f16x2", "A <- A A A", fused<on_halves<fma_for_halves>>},
    {"fma rn [relu] bf16|bf16x2", "A <- A A A", on_halves<fma_for_halves>},
    {"fma rn|rz|rm|rp [ftz] f32x2", "A <- A A A", on_bits<Soft::fma>, "sm_100"},
    {"fma rn|rz|rm|rp [sat] f32 f16|bf16", "A <- B B A", serial<Mixed::fma>, "sm_100"},

    {"mad rn [ftz] [sat] f32", "A <- A A A", fused<on_f32<Single::fma>>},
    {"mad rz|rm|rp [ftz] [sat] f32", "A <- A A A", fused<on_f32<Directed::fma>>},
    {"mad rn f64", "A <- A A A", on_f64<Double::fma>},
    {"mad rz|rm|rp f64", "A <- A A A", on_bits<Soft::fma>},

    {"div rn [ftz] f32", "A <- A A", quotient<on_f32<Single::div>>},
    {"div rz|rm|rp [ftz] f32", "A <- A A", on_bits<Soft::div>},
    {"div rn f64", "A <- A A", on_f64<Double::div>},
    {"div rz|rm|rp f64", "A <- A A", on_bits<Soft::div>},

    {"rcp rn [ftz] f32", "A <- A", on_f32<Single::rcp>},
    {"rcp rz|rm|rp [ftz] f32", "A <- A", on_bits<Soft::rcp>},
    {"rcp rn f64", "A <- A", on_f64<Double::rcp>},
    {"rcp rz|rm|rp f64", "A <- A", on_bits<Soft::rcp>},

    {"sqrt rn [ftz] f32", "A <- A", on_f32<Single::sqrt>},
    {"sqrt rz|rm|rp [ftz] f32", "A <- A", on_bits<Soft::sqrt>},
    {"sqrt rn f64", "A <- A", on_f64<Double::sqrt>},
    {"sqrt rz|rm|rp f64", "A <- A", on_bits<Soft::sqrt>},
});

}  // namespace
}  // namespace float_ops

std::span<const Instruction> float_instructions() {
    return float_ops::table;
}

}  // namespace miscue::simulator::ptx::values
