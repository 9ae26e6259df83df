#pragma once

#include "simulator/core/block.hpp"

namespace miscue::simulator {

/// Says who waits where, in a block whose live threads all wait. The cause is `barrier` if the
/// lanes of some warp wait in different places, and `deadlock` if whole warps wait for each other.
Stop diagnose_stall(const Block& block);

}  // namespace miscue::simulator
