// What `reinterpret` and `shared_minmax` do to each value between its load and its use.
#pragma once

#include "reference/number.hpp"
#include "reference/parameters.hpp"

namespace miscue::reference {

struct Step {
    enum class Kind {
        cast,
        negate,
        abs,
        magnitude,
        clamp,
        scale,
        shift,
        rewiden_u,
        rewiden_s,
        negate_halves,
        negate_bytes,
        screen_ge,
        screen_gt,
        screen_le
    };

    Kind kind = Kind::cast;
    Scalar loaded = Scalar::u8;
    Scalar result = Scalar::u8;

    /// Reads the parameters `step`, `loaded` and `type`.
    static Step from(const Parameters& parameters);

    [[nodiscard]] bool is_identity() const { return kind == Kind::cast && loaded == result; }

    /// Whether it tests an absolute value, and so replaces any NaN.
    [[nodiscard]] bool screens() const {
        return kind == Kind::screen_ge || kind == Kind::screen_gt || kind == Kind::screen_le;
    }

    /// Exact in every `FloatMode`, unless `x` is a subnormal or the result a NaN.
    [[nodiscard]] Number apply(Number x) const;
};

}  // namespace miscue::reference
