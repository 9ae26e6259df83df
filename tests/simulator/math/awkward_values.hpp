// Operands on which arithmetic tends to go wrong. The conformance record depends on every value
// here, so a change means recording the GPU's answers again.
#pragma once

#include <cstdint>
#include <random>
#include <vector>

#include "simulator/math/format.hpp"

namespace miscue::simulator::math {

/// At most 32 values each.
std::vector<Bits> float_boundaries(Format format);
std::vector<std::uint64_t> integer_boundaries(int bits);

/// The same seed gives the same values with any standard library.
class AwkwardValues {
public:
    explicit AwkwardValues(std::uint64_t seed) : engine_(seed) {}

    std::uint64_t below(std::uint64_t limit) { return engine_() % limit; }
    std::uint64_t integer(int bits);
    /// At most two away from `a`.
    std::uint64_t near(std::uint64_t a, int bits);
    Bits floating(Format format);
    /// A second operand: often one that cancels `a`, or takes a product or a quotient with it to
    /// the edge of underflow or overflow.
    Bits partner(Format format, Bits a);
    /// A third operand: often one that cancels `a` × `b`, or makes a tie with it.
    Bits addend(Format format, Bits a, Bits b);

private:
    /// `bits` random bits, often with a tail from the `kept`th on that is a tie or next to one.
    std::uint64_t digits(int bits, int kept);
    Bits with_exponent(Format format, int exponent);
    /// Close to where this or a shorter format underflows or overflows, or a reciprocal does.
    Bits at_edge_of_range(Format format);
    Bits within_reach_of(Format format, Bits a);

    std::mt19937_64 engine_;
};

}  // namespace miscue::simulator::math
