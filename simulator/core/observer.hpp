// The events that a checker can watch.
#pragma once

#include <cstdint>

#include "simulator/core/access.hpp"

namespace miscue::simulator {

class Block;
class Warp;

/// A bit for each warp of a block.
using WarpMask = std::uint32_t;

/// Lanes of a warp have touched one region of shared or global memory, in rising order of lane.
struct AccessEvent {
    const Access& access;
    AccessKind kind;
    Region& region;
    const Words& offsets;
    LaneMask lanes;
    const Words* changed_bytes = nullptr;  ///< For a write: a bit for each byte that it altered.
    bool result_used = false;  ///< For an atomic: whether the thread sees the old value.
};

/// An observer reports by throwing `Stop`.
class Observer {
public:
    virtual ~Observer() = default;

    virtual void on_block_start(const Block& block) = 0;
    virtual void on_access(const Warp& warp, const AccessEvent& event) = 0;
    virtual void on_free(Region& region) = 0;
    virtual void on_fence(const Warp& warp, LaneMask lanes, Order order, Scope scope) = 0;
    /// The members have met at a collective. Those that have exited count.
    virtual void on_warp_sync(const Warp& warp, LaneMask members) = 0;
    /// A warp has arrived at a barrier, and goes on without waiting.
    virtual void on_barrier_arrival(const Warp& warp, unsigned barrier) = 0;
    virtual void on_barrier_release(const Block& block, unsigned barrier, WarpMask waiting) = 0;
};

}  // namespace miscue::simulator
