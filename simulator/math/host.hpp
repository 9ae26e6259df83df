// Exact results from the host's own float hardware, for the formats of up to 32 bits. They are
// free of branches and calls, so that loops over them vectorise. The host must round to nearest,
// as it does by default; nothing here changes its mode.
#pragma once

#include <bit>
#include <cmath>
#include <cstdint>

#include "simulator/math/format.hpp"

namespace miscue::simulator::math::host {

/// a × b + c, truncated, with the last bit set if it is inexact. Rounding that again to a format
/// at least two bits shorter gives what rounding once would. `rounding` signs an exact zero.
inline double fma_to_odd(float a, float b, float c, Rounding rounding) {
    const double product = static_cast<double>(a) * b;
    const double sum = product + c;
    const double c_in_sum = sum - product;
    const double error = (product - (sum - c_in_sum)) + (c - c_in_sum);
    const double outward_error = sum < 0 ? -error : error;

    auto bits = std::bit_cast<std::uint64_t>(sum);
    bits -= outward_error < 0 ? 1 : 0;
    bits |= std::fabs(error) > 0 ? 1 : 0;
    // Rounding down gives -0 unless both terms are +0.
    const auto term_signs =
        std::bit_cast<std::uint64_t>(product) | std::bit_cast<std::uint64_t>(double{c});
    const std::uint64_t zero_sign = term_signs & (rounding == Rounding::down ? f64.sign_bit() : 0);
    return std::bit_cast<double>(bits | (sum == 0 ? zero_sign : 0));
}

/// Rounds to nearest even, or in a direction.
inline float narrow(double a, Rounding rounding) {
    const auto nearest = static_cast<float>(a);
    const double excess = std::fabs(static_cast<double>(nearest)) - std::fabs(a);
    const auto bits = std::bit_cast<std::uint32_t>(nearest);
    const std::uint32_t negative = bits >> 31;
    const std::uint32_t outward = (negative & (rounding == Rounding::down ? 1 : 0)) |
                                  (~negative & (rounding == Rounding::up ? 1 : 0));
    const std::uint32_t inward = ~outward & (rounding == Rounding::nearest_even ? 0 : 1);
    return std::bit_cast<float>(bits + (excess < 0 ? outward : 0) - (excess > 0 ? inward : 0));
}

/// Like `fma_to_odd`, for a result that will be rounded again to half precision.
inline float narrow_to_odd(double a) {
    const float truncated = narrow(a, Rounding::toward_zero);
    return std::bit_cast<float>(std::bit_cast<std::uint32_t>(truncated) | (truncated != a ? 1 : 0));
}

/// The integer that `rounding` picks: to nearest even, or in a direction.
template <class Float>
Float round_to_integral(Float a, Rounding rounding) {
    const Float if_positive = rounding == Rounding::up ? 1 : 0;
    const Float if_negative = rounding == Rounding::down ? 1 : 0;
    const Float outward = a < 0 ? if_negative : if_positive;
    const Float inward = static_cast<Float>(rounding == Rounding::nearest_even ? 0 : 1) - outward;
    const Float magnitude = std::fabs(a);
    const Float nearest = std::rint(magnitude);
    return std::copysign(
        nearest + (nearest < magnitude ? outward : 0) - (nearest > magnitude ? inward : 0), a);
}

/// The value of the f16 or bf16 in the low 16 bits of `a`.
template <const Format& format>
float from_half(std::uint32_t a) {
    if constexpr (format == bf16) return std::bit_cast<float>(a << 16);
    const std::uint32_t magnitude = a & 0x7fff;
    const std::uint32_t rebias =
        magnitude >= f16.infinity() ? 0xff - 0x1f : f32.bias() - f16.bias();
    const auto normal = std::bit_cast<float>((magnitude << 13) + (rebias << f32.fraction_bits));
    const float subnormal = static_cast<float>(static_cast<std::int32_t>(magnitude)) * 0x1p-24F;
    return std::copysign(magnitude < f16.smallest_normal() ? subnormal : normal,
                         std::bit_cast<float>(a << 16));
}

/// Rounds to the nearest even f16 or bf16. A NaN becomes `format.nan()`.
template <const Format& format>
std::uint32_t to_half(float a) {
    const auto bits = std::bit_cast<std::uint32_t>(a);
    std::uint32_t half = (bits + 0x7fff + (bits >> 16 & 1)) >> 16;
    if constexpr (format == f16) {
        const float magnitude = std::fabs(a) < 0x1p16F ? std::fabs(a) : 0x1p16F;
        const std::uint32_t exponent =
            std::bit_cast<std::uint32_t>(magnitude > 0x1p-14F ? magnitude : 0x1p-14F) >> 23;
        // Adding 2^13 times the leading bit makes the host round off what an f16 cannot hold.
        const std::uint32_t lever = (exponent + 13) << 23;
        const auto rounded = std::bit_cast<std::uint32_t>(magnitude + std::bit_cast<float>(lever));
        half = (bits >> 16 & 0x8000) | (((exponent - (f32.bias() - 14)) << 10) + rounded - lever);
    }
    return std::isnan(a) ? static_cast<std::uint32_t>(format.nan()) : half;
}

}  // namespace miscue::simulator::math::host
