// Seeded random numbers, which are the same with every compiler and standard library.
#pragma once

#include <cstddef>
#include <cstdint>

namespace miscue {

/// SplitMix64, and the project's own mapping from its bits to ranges.
class SplitMix {
public:
    explicit SplitMix(std::uint64_t seed) : state_(seed) {}

    std::uint64_t bits() {
        state_ += 0x9e3779b97f4a7c15;
        std::uint64_t mixed = (state_ ^ state_ >> 30) * 0xbf58476d1ce4e5b9;
        mixed = (mixed ^ mixed >> 27) * 0x94d049bb133111eb;
        return mixed ^ mixed >> 31;
    }

    /// From 0 up to, but not including, `limit`, which is below 2^32.
    std::size_t below(std::size_t limit) { return (bits() >> 32) * limit >> 32; }
    bool one_in(std::size_t chances) { return below(chances) == 0; }

private:
    std::uint64_t state_;
};

}  // namespace miscue
