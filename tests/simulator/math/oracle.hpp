// MPFR as the judge of rounding.
#pragma once

#include <array>
#include <cstdint>
#include <functional>

// MPFR declares its functions on `intmax_t` only after <cstdint>. Its macros would outlive a
// temporary `Real` among their arguments.
#define MPFR_USE_NO_MACRO
#include <mpfr.h>

#include "simulator/math/format.hpp"

namespace miscue::simulator::math {

inline constexpr std::array ieee_roundings{Rounding::nearest_even, Rounding::toward_zero,
                                           Rounding::down, Rounding::up};

class Real {
public:
    explicit Real(int digits) { mpfr_init2(value_, digits); }
    /// Exactly the value that `a` encodes.
    Real(Format format, Bits a);
    Real(const Real&) = delete;
    Real& operator=(const Real&) = delete;
    ~Real() { mpfr_clear(value_); }

    mpfr_ptr get() { return value_; }

private:
    mpfr_t value_;
};

/// For all but `nearest_away`, which MPFR has only for integers.
mpfr_rnd_t mpfr_rounding(Rounding rounding);

/// What `compute(result, rounding)`, an MPFR function, gives in the range and digits of `format`.
/// The format must have an infinity. A NaN is `format.nan()`.
Bits rounded_by_mpfr(Format format, Rounding rounding,
                     const std::function<int(mpfr_ptr, mpfr_rnd_t)>& compute);

}  // namespace miscue::simulator::math
