#pragma once

#include "simulator/ptx/syntax/tree.hpp"

namespace miscue::simulator::ptx {

/// Turns each `add` or `sub` of a `mul`'s product into an `fma`, where neither has a rounding
/// modifier (PTX ISA, mul). The product may come through `mov` and `neg`.
Function fuse_multiply_adds(const Function& function);

}  // namespace miscue::simulator::ptx
