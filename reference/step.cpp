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
                                                       {"rewiden_s", Kind::rewiden_s}});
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
