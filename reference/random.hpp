// Seeded inputs, which are the same with every compiler and standard library.
#pragma once

#include <cstddef>
#include <cstdint>

#include "base/support/split_mix.hpp"
#include "reference/number.hpp"

namespace miscue::reference {

/// Which floats a case can take and still have one right answer.
enum class FloatRange {
    any,       ///< Also NaN, for values that are only moved or have their sign changed.
    not_nan,   ///< Also infinities, subnormals, -0 and the largest finite values.
    moderate,  ///< +0, or a magnitude in [1/16, 32): no sum or product overflows or underflows.
    divisor,   ///< Moderate, and not zero.
};

class Random : public SplitMix {
public:
    using SplitMix::SplitMix;

    Bytes bytes(std::size_t count);

    /// An integer of `width` bits at or next to 0, or an end of this or a narrower width's range.
    std::uint64_t boundary_bits(std::size_t width);
    /// An integer of `width` bits: a boundary value about one time in three.
    std::uint64_t integer_bits(std::size_t width);

    /// A value that is spread evenly over all bit patterns, or over moderate floats.
    Number ordinary(Scalar type);
    Number boundary(Scalar type, FloatRange range);
    /// A boundary value about one time in three, else an ordinary one.
    Number mixed(Scalar type, FloatRange range);
};

}  // namespace miscue::reference
