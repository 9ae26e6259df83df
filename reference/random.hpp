// Seeded inputs, which are the same with every compiler and standard library.
#pragma once

#include <cstddef>
#include <cstdint>

#include "reference/number.hpp"

namespace miscue::reference {

/// Which floats a case can take and still have one right answer.
enum class FloatRange {
    any,       ///< Also NaN, for values that are only moved or have their sign changed.
    not_nan,   ///< Also infinities, subnormals, -0 and the largest finite values.
    moderate,  ///< +0, or a magnitude in [1/16, 32): no sum or product overflows or underflows.
    divisor,   ///< Moderate, and not zero.
};

/// SplitMix64, and the project's own mappings from its bits to ranges.
class Random {
public:
    explicit Random(std::uint64_t seed) : state_(seed) {}

    std::uint64_t bits() {
        state_ += 0x9e3779b97f4a7c15;
        std::uint64_t mixed = (state_ ^ state_ >> 30) * 0xbf58476d1ce4e5b9;
        mixed = (mixed ^ mixed >> 27) * 0x94d049bb133111eb;
        return mixed ^ mixed >> 31;
    }

    /// From 0 up to, but not including, `limit`, which is below 2^32.
    std::size_t below(std::size_t limit) { return (bits() >> 32) * limit >> 32; }
    bool one_in(std::size_t chances) { return below(chances) == 0; }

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

private:
    std::uint64_t state_;
};

}  // namespace miscue::reference
