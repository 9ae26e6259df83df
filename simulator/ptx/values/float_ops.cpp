// PTX ISA, "Floating-Point Instructions" and their half-precision kin, where they are exact.
#include "simulator/math/arithmetic.hpp"
#include "simulator/ptx/values/floats.hpp"

namespace miscue::simulator::ptx::values {
namespace float_ops {
namespace {

Bits add(Format f, Modifiers m, Bits a, Bits b) {
    return clamped_by(m, f, math::add(f, a, b, m.mode()));
}
Bits sub(Format f, Modifiers m, Bits a, Bits b) {
    return add(f, m, a, b ^ f.sign_bit());
}
Bits mul(Format f, Modifiers m, Bits a, Bits b) {
    return clamped_by(m, f, math::mul(f, a, b, m.mode()));
}
Bits fma(Format f, Modifiers m, Bits a, Bits b, Bits c) {
    return clamped_by(m, f, math::fma(f, a, b, c, m.mode()));
}
Bits div(Format f, Modifiers m, Bits a, Bits b) {
    return math::div(f, a, b, m.mode());
}
Bits rcp(Format f, Modifiers m, Bits a) {
    return math::rcp(f, a, m.mode());
}
Bits sqrt(Format f, Modifiers m, Bits a) {
    return math::sqrt(f, a, m.mode());
}
Bits neg(Format f, Modifiers m, Bits a) {
    return flushed_if_ftz(f, a, m) ^ f.sign_bit();
}
Bits abs(Format f, Modifiers m, Bits a) {
    return f.magnitude(flushed_if_ftz(f, a, m));
}
Bits copysign(Format f, Modifiers /*m*/, Bits a, Bits b) {
    return (a & f.sign_bit()) | f.magnitude(b);
}
template <bool larger>
Bits extreme(Format f, Modifiers m, Bits a, Bits b) {
    a = flushed_if_ftz(f, a, m);
    b = flushed_if_ftz(f, b, m);
    if (f.is_nan(a)) return f.is_nan(b) ? f.nan() : b;
    if (f.is_nan(b)) return a;
    const auto key = [&](Bits x) { return f.is_negative(x) ? ~f.magnitude(x) : x; };
    return (static_cast<S64>(key(a)) > static_cast<S64>(key(b))) == larger ? a : b;
}

constexpr auto table = std::to_array<Instruction>({
    {"add [rn|rz|rm|rp] [ftz] [sat] f32", "A <- A A", any_float<add>},
    {"add [rn|rz|rm|rp] f64", "A <- A A", any_float<add>},
    {"sub [rn|rz|rm|rp] [ftz] [sat] f32", "A <- A A", any_float<sub>},
    {"sub [rn|rz|rm|rp] f64", "A <- A A", any_float<sub>},
    {"mul [rn|rz|rm|rp] [ftz] [sat] f32", "A <- A A", any_float<mul>},
    {"mul [rn|rz|rm|rp] f64", "A <- A A", any_float<mul>},
    {"fma rn|rz|rm|rp [ftz] [sat] f32", "A <- A A A", any_float<fma>},
    {"fma rn|rz|rm|rp f64", "A <- A A A", any_float<fma>},
    {"fma rn [ftz] [sat] f16|f16x2", "A <- A A A", any_float<fma>},
    {"div rn|rz|rm|rp [ftz] f32", "A <- A A", any_float<div>},
    {"div rn|rz|rm|rp f64", "A <- A A", any_float<div>},
    {"rcp rn|rz|rm|rp [ftz] f32", "A <- A", any_float<rcp>},
    {"rcp rn|rz|rm|rp f64", "A <- A", any_float<rcp>},
    {"sqrt rn|rz|rm|rp [ftz] f32", "A <- A", any_float<sqrt>},
    {"sqrt rn|rz|rm|rp f64", "A <- A", any_float<sqrt>},
    {"neg [ftz] f32", "A <- A", any_float<neg>},
    {"neg f64", "A <- A", any_float<neg>},
    {"abs [ftz] f32", "A <- A", any_float<abs>},
    {"abs f64", "A <- A", any_float<abs>},
    {"min [ftz] f32", "A <- A A", any_float<extreme<false>>},
    {"min f64", "A <- A A", any_float<extreme<false>>},
    {"max [ftz] f32", "A <- A A", any_float<extreme<true>>},
    {"max f64", "A <- A A", any_float<extreme<true>>},
    {"copysign f32|f64", "A <- A A", any_float<copysign>},
});

}  // namespace
}  // namespace float_ops

std::span<const Instruction> float_instructions() {
    return float_ops::table;
}

}  // namespace miscue::simulator::ptx::values
