// The generator's source of chance. C++ leaves the order of operands and arguments open, so draw
// at most once in an expression, or a seed will mean different programs to different compilers.
#pragma once

#include <cstddef>
#include <iterator>
#include <span>

#include "base/support/split_mix.hpp"

namespace miscue::fuzz {

class Random : public SplitMix {
public:
    using SplitMix::SplitMix;

    /// Both ends included.
    std::size_t between(std::size_t low, std::size_t high) { return low + below(high - low + 1); }
    bool percent(std::size_t chance) { return below(100) < chance; }

    /// One of a range that is not empty.
    template <class Range>
    auto pick(const Range& range) {
        return *std::next(std::begin(range), below(std::size(range)));
    }

    /// An index, each as likely as its weight. Some weight is above zero.
    std::size_t weighted(std::span<const unsigned> weights) {
        std::size_t total = 0;
        for (const unsigned weight : weights) total += weight;
        std::size_t index = 0;
        for (std::size_t rest = below(total); rest >= weights[index]; ++index) {
            rest -= weights[index];
        }
        return index;
    }
};

}  // namespace miscue::fuzz
