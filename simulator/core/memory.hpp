// Loads and stores by the lanes of a path. They fault on any address that a kernel may not use.
#pragma once

#include "simulator/core/access.hpp"
#include "simulator/core/warp.hpp"

namespace miscue::simulator {

/// What it leaves in other lanes of `data` is of no meaning.
void load(Warp& warp, const Path& path, const Access& access, const Addresses& addresses,
          Payload& data);

void store(Warp& warp, const Path& path, const Access& access, const Addresses& addresses,
           const Payload& data);

}  // namespace miscue::simulator
