// What the approximate unit may give. The bounds are those of PTX ISA 9.1.
#pragma once

#include <algorithm>
#include <cmath>
#include <limits>
#include <numbers>

#include "simulator/math/format.hpp"

namespace miscue::simulator::math::estimates {

/// The true result, and how far from it the instruction may land. With no error it is exact.
struct Estimate {
    double value = 0;
    double error = 0;
    int ulps = 0;  ///< Instead of `error`: steps from the correctly rounded result.
    double limit = std::numeric_limits<double>::infinity();  ///< Of the magnitude.
};

Bits rounded(Format format, double value, Rounding rounding);
double value_of(Format format, Bits a);

/// The result at one end of the bound.
Bits at_bound(Format format, const Estimate& estimate, bool high);

inline Estimate within_fraction(double value, double fraction) {
    return {.value = value, .error = std::fabs(value) * fraction};
}

inline Estimate rcp(double a) {
    return {.value = 1 / a, .ulps = 1};
}

inline Estimate sqrt(double a) {
    return within_fraction(std::sqrt(a), 0x1p-23);
}

inline Estimate rsqrt(double a) {
    return within_fraction(1 / std::sqrt(a), std::exp2(-22.9));
}

/// Far from zero nothing is promised, so the result may be any sine.
inline Estimate of_angle(double angle, double value) {
    const double turns = std::fabs(angle) / (2 * std::numbers::pi);
    const double error = turns <= 1 ? std::exp2(-20.5) : turns <= 50 ? std::exp2(-14.7) : 2;
    return {.value = value, .error = angle == 0 ? 0 : error, .limit = 1};
}

inline Estimate lg2(double a) {
    const double value = std::log2(a);
    return {.value = value, .error = std::max(std::fabs(value), 1.0) * 0x1p-22};
}

inline Estimate ex2(double a) {
    return {.value = std::exp2(a), .ulps = a == 0 ? 0 : 2};
}

inline Estimate tanh(double a) {
    const double value = std::tanh(a);
    const bool exact = std::isinf(a) || std::fabs(a) < std::numeric_limits<float>::min();
    return {.value = value, .error = exact ? 0 : std::fabs(value) * 0x1p-11, .limit = 1};
}

inline Estimate ex2_half(double a, Format format) {
    const double fraction = format == f16 ? std::exp2(-9.9) : 0x1p-7;
    return within_fraction(std::exp2(a), a == 0 ? 0 : fraction);
}

inline Estimate tanh_half(double a, Format format) {
    // PTX ISA says 2^-8 for bf16, which an H200 just exceeds.
    const double error = std::exp2(format == f16 ? -10.987 : -7.999);
    return {.value = std::tanh(a), .error = a == 0 || std::isinf(a) ? 0 : error, .limit = 1};
}

/// The high word of an f64, on which `rcp.approx.ftz.f64` and its kin work.
inline constexpr Format high_word{11, 20};
/// PTX ISA gives no bound for those two. This one holds for all that the GPU was asked.
inline constexpr int high_word_ulps = 1;

inline Estimate gross_rcp(double a) {
    return {.value = 1 / a, .ulps = high_word_ulps};
}

inline Estimate gross_rsqrt(double a) {
    return {.value = 1 / std::sqrt(a), .ulps = high_word_ulps};
}

}  // namespace miscue::simulator::math::estimates
