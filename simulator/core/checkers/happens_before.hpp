// Which earlier accesses each thread is ordered after (PTX ISA, memory consistency model).
#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <unordered_map>
#include <vector>

#include "simulator/core/block.hpp"
#include "simulator/core/checkers/clock.hpp"

namespace miscue::simulator {

/// A warp among all of the grid: its block's linear index times 32, plus its own.
using WarpId = std::uint32_t;

inline WarpId id_of(const Warp& warp) {
    return static_cast<WarpId>(warp.block.index() * most_warps_per_block + warp.index);
}

/// An access is stamped with the time of its warp's latest synchronisation, and a thread is ordered
/// after it if it knows a later time for that thread, warp or block. Whole-block barriers and
/// whole-warp collectives only set a number; clocks appear when a kernel does something finer.
class HappensBefore {
    /// What a thread has learnt, beyond the barriers and collectives that it was in.
    struct Knowledge {
        Clock ordered;
        std::array<Clock, 2> fenced;    ///< By scope: what its next strong write releases.
        std::array<Clock, 2> observed;  ///< By scope: what its next fence acquires.

        void join(const Knowledge& other);
    };

    /// What the strong writes to one word have released, within a block or to the whole device.
    struct Flag {
        Clock clock;
        bool block_only = false;  ///< Whether some of it is missing from the device's flag.
    };
    using Flags = std::unordered_map<std::uint64_t, Flag>;

    struct WarpState {
        Time stamp = 0;
        Time whole_sync = 0;
        /// `[a][b]` is when lane `a` last heard from lane `b`. Empty until a partial collective.
        std::vector<Words> lane_syncs;
        std::vector<Knowledge> lanes;  ///< Empty while no lane has any.
    };

    struct BlockState {
        Time whole_sync = 0;
        Knowledge common;
        std::vector<WarpState> warps;
        std::array<Knowledge, barriers_per_block> barriers;
        Flags released;
    };

public:
    /// The past as the lanes of one warp see it.
    class View {
    public:
        [[nodiscard]] WarpId warp() const { return id_; }
        [[nodiscard]] Time stamp() const { return warp_.stamp; }

        /// Those of `lanes` in `warp` whose access at `time` is not ordered before `lane`.
        [[nodiscard]] LaneMask unordered(unsigned lane, WarpId warp, LaneMask lanes,
                                         Time time) const {
            if (warp / most_warps_per_block == id_ / most_warps_per_block) {
                if (time < (warp == id_ ? warp_.whole_sync : block_.whole_sync)) return 0;
                if (warp == id_) lanes &= ~lane_bit[lane];
            }
            return lanes != 0 && detailed_ ? unordered_in_detail(lane, warp, lanes, time) : lanes;
        }

    private:
        friend HappensBefore;
        View(WarpId id, const BlockState& block, const WarpState& warp);
        [[nodiscard]] LaneMask unordered_in_detail(unsigned lane, WarpId warp, LaneMask lanes,
                                                   Time time) const;

        WarpId id_;
        const BlockState& block_;
        const WarpState& warp_;
        bool detailed_;
    };

    explicit HappensBefore(MemoryLimit& limit) : nodes_(limit) {}

    /// Valid until the next call of another member.
    [[nodiscard]] View view(const Warp& warp) const;

    void start_block(const Block& block);
    void sync_warp(const Warp& warp, LaneMask members);
    void arrive(const Warp& warp, unsigned barrier);
    void release_barrier(const Block& block, unsigned barrier, WarpMask waiting);
    void fence(const Warp& warp, LaneMask lanes, Order order, Scope scope);
    /// The two halves of a strong access to a generic address.
    void strong_read(const Warp& warp, unsigned lane, std::uint64_t address, const Access& access);
    void strong_write(const Warp& warp, unsigned lane, std::uint64_t address, const Access& access);

private:
    Time tick();
    BlockState& state_of(const Block& block) { return *blocks_[block.slot()]; }
    WarpState& state_of(const Warp& warp) { return state_of(warp.block).warps[warp.index]; }
    Knowledge& knowledge_of(const Warp& warp, unsigned lane);
    /// Everything that the thread has done or is ordered after.
    Clock past_of(const Warp& warp, unsigned lane);

    ClockNodes nodes_;  ///< Outlives the clocks below.
    Time now_ = 0;
    std::vector<std::unique_ptr<BlockState>> blocks_;  ///< By slot.
    Flags released_;
};

}  // namespace miscue::simulator
