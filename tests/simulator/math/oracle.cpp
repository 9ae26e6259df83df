#include "tests/simulator/math/oracle.hpp"

#include <algorithm>

namespace miscue::simulator::math {
namespace {

Bits encoding_of(Format format, mpfr_ptr value) {
    if (mpfr_nan_p(value)) return format.nan();
    const Bits sign = mpfr_signbit(value) ? format.sign_bit() : 0;
    if (mpfr_inf_p(value)) return sign | format.infinity();
    if (mpfr_zero_p(value)) return sign;

    const long field = std::max(mpfr_get_exp(value) - 1 + format.bias(), 1L);
    mpfr_abs(value, value, MPFR_RNDN);
    mpfr_mul_2si(value, value, format.fraction_bits + format.bias() - field, MPFR_RNDN);
    return sign | ((field - 1) * format.smallest_normal() + mpfr_get_uj(value, MPFR_RNDN));
}

}  // namespace

Real::Real(Format format, Bits a) : Real(64) {
    const auto field = static_cast<long>(format.magnitude(a) >> format.fraction_bits);
    const Bits significand =
        a % format.smallest_normal() + (field == 0 ? 0 : format.smallest_normal());
    mpfr_set_uj_2exp(value_, significand,
                     std::max(field, 1L) - format.bias() - format.fraction_bits, MPFR_RNDN);
    if (format.is_infinite(a)) mpfr_set_inf(value_, 1);
    mpfr_setsign(value_, value_, format.is_negative(a), MPFR_RNDN);
    if (format.is_nan(a)) mpfr_set_nan(value_);
}

mpfr_rnd_t mpfr_rounding(Rounding rounding) {
    switch (rounding) {
        case Rounding::toward_zero: return MPFR_RNDZ;
        case Rounding::down: return MPFR_RNDD;
        case Rounding::up: return MPFR_RNDU;
        default: return MPFR_RNDN;
    }
}

Bits rounded_by_mpfr(Format format, Rounding rounding,
                     const std::function<int(mpfr_ptr, mpfr_rnd_t)>& compute) {
    const mpfr_rnd_t mode = mpfr_rounding(rounding);
    Real result(format.fraction_bits + 1);
    const int direction = compute(result.get(), mode);

    const mpfr_exp_t lowest = mpfr_get_emin();
    const mpfr_exp_t highest = mpfr_get_emax();
    mpfr_set_emin(2 - format.bias() - format.fraction_bits);
    mpfr_set_emax(format.bias() + 1);
    mpfr_subnormalize(result.get(), mpfr_check_range(result.get(), direction, mode), mode);
    mpfr_set_emin(lowest);
    mpfr_set_emax(highest);
    return encoding_of(format, result.get());
}

}  // namespace miscue::simulator::math
