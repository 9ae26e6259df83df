#include "simulator/core/async_copies.hpp"

#include "simulator/core/memory.hpp"

namespace miscue::simulator {

void AsyncCopies::clear() {
    copies_.clear();
}

void AsyncCopies::start(Warp& warp, LaneMask lanes, const Access& access,
                        const Addresses& addresses, const Payload& data) {
    if (copies_.size() == most_copies_) {
        warp.device.limit.take(3 * sizeof(Copy));  // While it grows, a vector holds three times.
        ++most_copies_;
    }
    copies_.push_back({addresses.base, committed_, data, access, addresses.offset, lanes});
}

void AsyncCopies::commit(LaneMask lanes) {
    for (const unsigned lane : EachBit{lanes}) ++committed_[lane];
}

void AsyncCopies::wait(Warp& warp, const Path& path, std::optional<std::uint32_t> keep) {
    for (Copy& copy : copies_) {
        LaneMask due = 0;
        for (const unsigned lane : EachBit{copy.lanes & path.lanes}) {
            if (!keep || committed_[lane] - copy.groups[lane] > *keep) due |= lane_bit[lane];
        }
        store(warp, {path.frame, path.pc, due}, copy.access, {copy.base, copy.offset}, copy.data);
        copy.lanes &= ~due;
    }
    std::erase_if(copies_, [](const Copy& copy) { return copy.lanes == 0; });
}

}  // namespace miscue::simulator
