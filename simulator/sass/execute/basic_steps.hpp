// The steps that the decoder itself puts before an instruction, or in its place.
#pragma once

#include <cstdint>

#include "simulator/sass/execute/step.hpp"

namespace miscue::simulator::sass {

/// Their detail is an index into `Code::refusals`.
const Step* run_unmodelled(Machine& machine, const Step& step);
const Step* run_unestablished(Machine& machine, const Step& step);

const Step* run_off_the_end(Machine& machine, const Step& step);

/// Its source is added to the offset.
struct ConstantRead {
    std::uint32_t bank = 0;
    std::uint32_t offset = 0;
    std::uint8_t size = 4;
    bool is_signed = false;
};
const Step* run_constant_read(Machine& machine, const Step& step);

struct SymbolWord {
    std::uint32_t symbol = 0;
    std::uint32_t shift = 0;
    std::int64_t addend = 0;
};
const Step* run_symbol_word(Machine& machine, const Step& step);

/// Picks each half of its source, and then keeps and flips bits.
struct Decoration {
    std::uint32_t low_from = 0;
    std::uint32_t high_from = 16;
    std::uint32_t keep = ~0U;
    std::uint32_t flip = 0;
    /// The bits of the float in the word, if a NaN is to stay as it is; and those of its infinity.
    /// The second source is the low word of a double.
    std::uint32_t magnitude = 0;
    std::uint32_t infinity = 0;

    [[nodiscard]] bool changes_nothing() const {
        return low_from == 0 && high_from == 16 && keep == ~0U && flip == 0;
    }
};
Handler decorating_handler();

}  // namespace miscue::simulator::sass
