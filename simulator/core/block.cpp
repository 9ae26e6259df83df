#include "simulator/core/block.hpp"

#include <algorithm>

#include "simulator/core/checkers/recorder.hpp"
#include "simulator/core/checkers/stall.hpp"

namespace miscue::simulator {

Block::Block(Device& device, unsigned slot) : device_(device), slot_(slot) {
    const auto threads = static_cast<unsigned>(device.launch.block.count());
    for (unsigned index = 0; index * warp_size < threads; ++index) {
        // The observer keeps some state for each warp too.
        device.limit.take(2 * sizeof(Warp));
        const LaneMask lanes = low_bits(threads - index * warp_size);
        warps_.push_back(std::make_unique<Warp>(device, *this, index, lanes));
        order_.push_back(warps_.back().get());
    }
    if (device.is_reversed()) std::ranges::reverse(order_);
    barriers.reserve(barriers_per_block);
    for (unsigned number = 0; number < barriers_per_block; ++number) {
        barriers.emplace_back(*this, number);
    }
    for (const Variable& variable : device.image.variables) {
        if (space_of(variable.address) != Space::shared) continue;
        shared_memory.add(variable.name, variable.address, variable.size, {}, device.limit);
    }
}

void Block::start(std::uint64_t index) {
    index_ = index;
    position_ = coordinates(index, device_.launch.grid);
    live_warps_ = low_bits(warp_count());
    for (auto& [address, region] : shared_memory) {
        region.forget(device_.options.check, device_.limit);
    }
    for (const Variable& variable : device_.image.variables) {
        if (variable.initial.empty() || space_of(variable.address) != Space::shared) continue;
        std::ranges::copy(variable.initial, shared_memory.at(variable.address)->values.begin());
    }
    for (const auto& warp : warps_) warp->start();
    if (device_.observer != nullptr) device_.observer->on_block_start(*this);
    if (device_.recorder != nullptr) device_.recorder->on_block_start(*this);
}

void Block::run() {
    for (const auto& warp : warps_) warp->paths.resume_yielded();
    while (live_warps_ != 0 && run_each_warp()) continue;
    const auto has_yielded = [](const auto& warp) { return warp->paths.yielded() != 0; };
    if (live_warps_ != 0 && std::ranges::none_of(warps_, has_yielded)) throw diagnose_stall(*this);
}

bool Block::run_each_warp() {
    for (unsigned place = 0; place + 1 < warp_count() && !device_.is_reversed(); ++place) {
        std::swap(order_[place], order_[place + device_.draw(warp_count() - place)]);
    }
    bool ran = false;
    for (Warp* warp : order_) {
        while (const auto path = warp->paths.take()) {
            device_.executor.run(*warp, *path);
            ran = true;
        }
    }
    return ran;
}

void Block::on_exit(Warp& warp) {
    if (warp.live() == 0) live_warps_ &= ~(1U << warp.index);
    for (Barrier& barrier : barriers) {
        if (!barrier.is_idle()) barrier.settle(warp);
    }
}

}  // namespace miscue::simulator
