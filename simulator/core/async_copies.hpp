#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "simulator/core/access.hpp"
#include "simulator/core/paths.hpp"

namespace miscue::simulator {

class Warp;

/// The asynchronous copies of a warp. Each lands as late as it may, when its thread waits for it,
/// so that a missing wait shows.
class AsyncCopies {
public:
    void clear();
    /// Holds back a store of `data` to shared memory, which counts as uninitialised meanwhile.
    void start(Warp& warp, LaneMask lanes, const Access& access, const Addresses& addresses,
               const Payload& data);
    /// Closes the current group of each lane.
    void commit(LaneMask lanes);
    /// Completes all but the `keep` newest groups of each lane. With no `keep`, also the open
    /// group.
    void wait(Warp& warp, const Path& path, std::optional<std::uint32_t> keep);

private:
    struct Copy {
        Wides base;
        Words groups;
        Payload data;
        Access access;
        std::uint64_t offset;
        LaneMask lanes;
    };

    std::vector<Copy> copies_;
    std::size_t most_copies_ = 0;
    Words committed_{};
};

}  // namespace miscue::simulator
