#include "simulator/math/estimates.hpp"

#include <bit>

#include "simulator/math/conversion.hpp"

namespace miscue::simulator::math::estimates {

Bits rounded(Format format, double value, Rounding rounding) {
    return convert(format, f64, std::bit_cast<Bits>(value), {rounding});
}

double value_of(Format format, Bits a) {
    return std::bit_cast<double>(convert(f64, format, a, {}));
}

namespace {

/// A result that only just overflows may come back into range, but not one that is far beyond it.
Bits stepped(Format format, const Estimate& estimate, bool high) {
    const Bits nearest = rounded(format, estimate.value, Rounding::nearest_even);
    const double magnitude = std::fabs(estimate.value);
    const bool in_reach = magnitude * (1 - 0x1p-20) < value_of(format, format.largest()) &&
                          magnitude * 4 > value_of(format, 1);
    if (!in_reach) return nearest;
    const std::int64_t steps = high != format.is_negative(nearest) ? estimate.ulps : -estimate.ulps;
    const std::int64_t moved = static_cast<std::int64_t>(format.magnitude(nearest)) + steps;
    return (nearest & format.sign_bit()) | std::clamp<std::int64_t>(moved, 0, format.infinity());
}

}  // namespace

Bits at_bound(Format format, const Estimate& estimate, bool high) {
    if (estimate.error == 0 || !std::isfinite(estimate.value))
        return stepped(format, estimate, high);
    const Bits nearest = rounded(format, estimate.value, Rounding::nearest_even);
    if (format.is_infinite(nearest)) return nearest;
    const double end = std::clamp(estimate.value + (high ? estimate.error : -estimate.error),
                                  -estimate.limit, estimate.limit);
    // Subnormals lie further apart than a relative bound is wide, and a GPU takes either neighbour.
    const bool outward = std::fabs(end) < value_of(format, format.smallest_normal());
    const Bits result = rounded(format, end, high == outward ? Rounding::up : Rounding::down);
    const double beyond_nearest = value_of(format, result) - value_of(format, nearest);
    return (high ? beyond_nearest > 0 : beyond_nearest < 0) ? result : nearest;
}

}  // namespace miscue::simulator::math::estimates
