#include "simulator/core/async_copies.hpp"

#include <cstring>

#include "simulator/core/memory.hpp"
#include "simulator/core/target.hpp"

namespace miscue::simulator {
namespace {

/// Until a copy lands, a read may see the old value or the new. A word that already holds the new
/// one is left alone, so that threads may still copy the same value to one place.
void spoil_destination(const Target& target, const Access& access, const Payload& data) {
    Region& region = *target.region;
    for (const unsigned lane : EachBit{target.lanes}) {
        for (unsigned word = 0; word < access.words(); ++word) {
            const std::uint32_t offset = target.offsets[lane] + 4 * word;
            if (std::memcmp(&region.values[offset], &data[value_plane][word][lane], 4) == 0)
                continue;
            std::memcpy(&region.values[offset], &spoilt_word, 4);
            std::memset(&region.undefined[offset], 0xFF, 4);
        }
    }
}

}  // namespace

void AsyncCopies::clear() {
    copies_.clear();
}

void AsyncCopies::start(Warp& warp, LaneMask lanes, const Access& access,
                        const Addresses& addresses, const Payload& data) {
    if (warp.device.options.check) {
        for_each_target(warp, {.lanes = lanes}, access, AccessKind::write, addresses,
                        [&](const Target& target) {
                            target.region->add_undefined_plane(warp.device.limit);
                            spoil_destination(target, access, data);
                        });
    }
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
