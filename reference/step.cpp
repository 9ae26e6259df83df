#include "reference/step.hpp"

#include <algorithm>

#include "reference/arithmetic.hpp"

namespace miscue::reference {
namespace {

Number clamped(Number x) {
    const bool has_sign = is_float(x.type) || is_signed_integer(x.type);
    return std::clamp(x, whole(x.type, has_sign ? -70 : 30), whole(x.type, has_sign ? 80 : 200));
}

Number shifted_right(Number x, std::size_t places) {
    const std::uint64_t fill = x < Number{x.type, 0} ? ~low_bits(64 - places) : 0;
    return Number::from_bits(x.type, x.extended() >> places | fill);
}

Number negated_in_lanes(Number x, std::size_t width) {
    std::uint64_t bits = 0;
    for (std::size_t at = 0; at < 8 * size_of(x.type); at += width) {
        bits |= ((0 - (x.bits >> at)) & low_bits(width)) << at;
    }
    return {x.type, bits};
}

/// A NaN passes no test, and the lowest integer is its own absolute value.
Number screened(Number x, Step::Kind kind) {
    const double size = absolute(x).as(Scalar::f64).real();
    const bool passes = kind == Step::Kind::screen_ge   ? size >= 0
                        : kind == Step::Kind::screen_gt ? size > 0
                                                        : size <= 60;
    return passes ? x : whole(x.type, 7);
}

}  // namespace

Step Step::from(const Parameters& parameters) {
    const auto kind = parameters.one_of<Kind>("step", {{"plain", Kind::cast},
                                                       {"widen_u", Kind::cast},
                                                       {"widen_s", Kind::cast},
                                                       {"narrow", Kind::cast},
                                                       {"negate", Kind::negate},
                                                       {"abs", Kind::abs},
                                                       {"magnitude", Kind::magnitude},
                                                       {"clamp", Kind::clamp},
                                                       {"scale", Kind::scale},
                                                       {"shift", Kind::shift},
                                                       {"rewiden_u", Kind::rewiden_u},
                                                       {"rewiden_s", Kind::rewiden_s},
                                                       {"vneg2", Kind::negate_halves},
                                                       {"vsub2", Kind::negate_halves},
                                                       {"vneg4", Kind::negate_bytes},
                                                       {"screen_ge", Kind::screen_ge},
                                                       {"screen_gt", Kind::screen_gt},
                                                       {"screen_le", Kind::screen_le}});
    return {kind, parameters.scalar("loaded"), parameters.scalar("type")};
}

Number Step::apply(Number x) const {
    switch (kind) {
        case Kind::cast: break;
        case Kind::negate: return negated(x);
        case Kind::abs: return absolute(x);
        case Kind::magnitude: return std::max(x, negated(x));
        case Kind::clamp: return clamped(x);
        case Kind::scale: return product(x, whole(x.type, 37));
        case Kind::shift: return shifted_right(x, 3);
        case Kind::negate_halves: return negated_in_lanes(x, 16);
        case Kind::negate_bytes: return negated_in_lanes(x, 8);
        case Kind::screen_ge:
        case Kind::screen_gt:
        case Kind::screen_le: return screened(x, kind);
        case Kind::rewiden_u:
        case Kind::rewiden_s: {
            const std::size_t half_width = 4 * size_of(result);
            return Number::from_bits(result,
                                     extend_bits(x.bits, half_width, kind == Kind::rewiden_s));
        }
    }
    return x.as(result);
}

}  // namespace miscue::reference
