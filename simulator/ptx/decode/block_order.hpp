#pragma once

#include <cstdint>
#include <span>
#include <vector>

namespace miscue::simulator::ptx {

/// Orders the blocks that block 0 reaches so that each comes before its successors, except along
/// the back edge of a loop, and so that a whole loop comes before what follows it. Lanes that
/// always let the earliest block go first then rejoin as soon as they can, however the compiler
/// laid the code out.
std::vector<std::uint32_t> order_blocks(std::span<const std::span<const std::uint32_t>> successors);

}  // namespace miscue::simulator::ptx
