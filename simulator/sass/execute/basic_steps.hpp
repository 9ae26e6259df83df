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

/// Spreads one half of its source if `spread` is set, and then keeps and flips bits.
struct Decoration {
    std::uint32_t keep = ~0U;
    std::uint32_t flip = 0;
    std::uint32_t shift = 0;
    std::uint32_t spread = 0;  ///< All ones or none.
};
Handler decorating_handler();

}  // namespace miscue::simulator::sass
