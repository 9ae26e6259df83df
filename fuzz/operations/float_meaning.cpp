#include "fuzz/operations/float_meaning.hpp"

#include <cmath>

#include "simulator/math/arithmetic.hpp"
#include "simulator/math/conversion.hpp"

namespace miscue::fuzz {

std::string_view group_of(Type type) {
    switch (type) {
        case Type::f16: return "half";
        case Type::bf16: return "bfloat16";
        case Type::f32: return "float";
        case Type::f64: return "double";
        default: return "cast";
    }
}

Evaluate on_floats(const Signature& signature, FloatMeaning meaning, math::Rounding rounding) {
    const auto count = static_cast<std::uint8_t>(signature.operands.size());
    return [meaning, count, rounding, type = signature.operands[0],
            result = signature.result](const Bits* x) -> Result {
        const Floats v{x[0], count > 1 ? x[1] : 0, count > 2 ? x[2] : 0, type, result, {rounding}};
        const Result value = meaning(v);
        if (!value || !is_nan(result, *value)) return value;
        const bool signals =
            is_signalling(type, v.a) || is_signalling(type, v.b) || is_signalling(type, v.c);
        return signals ? infinity_of(result) | 1 : quiet_nan(result);
    };
}

Evaluate unless_negative_zero(Type type, Evaluate evaluate) {
    return [type, evaluate = std::move(evaluate)](const Bits* operands) {
        const Result value = evaluate(operands);
        return value == top_bit_of(type) ? std::nullopt : value;
    };
}

Evaluate plus_zero(Type type, Evaluate evaluate) {
    return [type, evaluate = std::move(evaluate)](const Bits* operands) {
        const Result value = evaluate(operands);
        return value == top_bit_of(type) ? Result(0) : value;
    };
}

namespace floats {
namespace {

Result extreme(const Floats& v, bool first_wins) {
    // C leaves signalling NaNs open. The 16-bit types' documents make no exception of them.
    const bool signals = is_signalling(v.type, v.a) || is_signalling(v.type, v.b);
    if (signals && width_of(v.type) > 16) return {};
    if (is_nan(v.type, v.a)) return v.b;
    if (is_nan(v.type, v.b)) return v.a;
    if (v.format().magnitude(v.a | v.b) == 0) return v.a | v.b;
    return first_wins ? v.a : v.b;
}

}  // namespace

Result sum(const Floats& v) {
    return math::add(v.format(), v.a, v.b, v.mode);
}
Result difference(const Floats& v) {
    return math::add(v.format(), v.a, v.b ^ top_bit_of(v.type), v.mode);
}
Result product(const Floats& v) {
    return math::mul(v.format(), v.a, v.b, v.mode);
}
Result quotient(const Floats& v) {
    return math::div(v.format(), v.a, v.b, v.mode);
}
Result fused(const Floats& v) {
    return math::fma(v.format(), v.a, v.b, v.c, v.mode);
}
Result root(const Floats& v) {
    return math::sqrt(v.format(), v.a, v.mode);
}
Result negated(const Floats& v) {
    return v.a ^ top_bit_of(v.type);
}
Result absolute(const Floats& v) {
    return v.format().magnitude(v.a);
}
Result integral(const Floats& v) {
    return math::round_to_integral(v.format(), v.a, v.mode.rounding);
}

Result plain_sum(const Floats& v) {
    const Result value = sum(v);
    if (v.a == v.b && v.format().is_finite(v.a) && !v.format().is_finite(*value)) return {};
    return value;
}

Result plain_difference(const Floats& v) {
    Floats opposite = v;
    opposite.b ^= top_bit_of(v.type);
    return plain_sum(opposite);
}

Result plain_quotient(const Floats& v) {
    int exponent = 0;
    if (std::abs(std::frexp(v.y(), &exponent)) != 0.5) return quotient(v);
    const Bits above = math::div(v.format(), v.a, v.b, {math::Rounding::up});
    const Bits below = math::div(v.format(), v.a, v.b, {math::Rounding::down});
    return above == below ? Result(above) : std::nullopt;
}

Result least(const Floats& v) {
    return extreme(v, v.x() < v.y());
}
Result greatest(const Floats& v) {
    return extreme(v, v.x() > v.y());
}

Bits clamped_to_unit(Type type, Bits a) {
    const double value = real_of(type, a);
    if (value > 1) return format_of(type).one();
    return value >= 0 ? a : 0;
}

std::span<const Relation> relations() {
    static constexpr Relation all[] = {
        {"eq", "==", [](auto& v) { return Result(v.x() == v.y()); }},
        {"ne", "!=", [](auto& v) { return Result(v.x() != v.y()); }},
        {"lt", "<", [](auto& v) { return Result(v.x() < v.y()); }},
        {"le", "<=", [](auto& v) { return Result(v.x() <= v.y()); }},
        {"gt", ">", [](auto& v) { return Result(v.x() > v.y()); }},
        {"ge", ">=", [](auto& v) { return Result(v.x() >= v.y()); }},
    };
    return all;
}

}  // namespace floats

}  // namespace miscue::fuzz
