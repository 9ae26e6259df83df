#pragma once

#include <cstdint>
#include <memory>
#include <vector>

#include "simulator/core/barrier.hpp"
#include "simulator/core/device.hpp"
#include "simulator/core/warp.hpp"

namespace miscue::simulator {

/// A place where a block runs: its warps, barriers and shared memory. One serves many blocks of the
/// grid in turn.
class Block {
public:
    /// `slot` tells apart the blocks that are resident at once.
    Block(Device& device, unsigned slot);

    /// Becomes the block of the grid that has this linear index.
    void start(std::uint64_t index);
    /// Runs until every thread has exited, waits or has yielded. Throws `Stop`, also if no thread
    /// can ever go on.
    void run();
    void on_exit(Warp& warp);

    [[nodiscard]] Device& device() const { return device_; }
    [[nodiscard]] unsigned slot() const { return slot_; }
    [[nodiscard]] std::uint64_t index() const { return index_; }
    [[nodiscard]] const Dim3& position() const { return position_; }
    [[nodiscard]] unsigned warp_count() const { return static_cast<unsigned>(warps_.size()); }
    [[nodiscard]] WarpMask live_warps() const { return live_warps_; }
    [[nodiscard]] Warp& warp(unsigned index) const { return *warps_[index]; }

    RegionMap shared_memory;
    std::vector<Barrier> barriers;

private:
    bool run_each_warp();

    Device& device_;
    unsigned slot_;
    std::uint64_t index_ = 0;
    Dim3 position_;
    std::vector<std::unique_ptr<Warp>> warps_;
    std::vector<Warp*> order_;
    WarpMask live_warps_ = 0;
};

}  // namespace miscue::simulator
