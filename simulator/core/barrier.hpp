// One of the numbered barriers of a block.
#pragma once

#include <array>
#include <cstdint>

#include "simulator/core/lanes.hpp"
#include "simulator/core/observer.hpp"
#include "simulator/core/stop.hpp"

namespace miscue::simulator {

inline constexpr unsigned barriers_per_block = 16;
inline constexpr unsigned most_warps_per_block = 32;

/// The last three reduce the votes in `Exchange::value`.
enum class BarrierMode : std::uint8_t { sync, arrive, count, all, any };

/// A warp arrives once all of its live lanes have, and then counts as 32 threads (PTX ISA, bar and
/// barrier).
class Barrier {
public:
    Barrier(Block& block, unsigned number) : block_(block), number_(number) {}

    /// `threads` is how many take part, or 0 for the whole block. An `aligned` instruction
    /// promises that the lanes of the warp come from no other.
    void arrive(Warp& warp, LaneMask lanes, BarrierMode mode, std::uint32_t threads, Site site,
                bool aligned);
    /// Goes on if nothing but exited lanes of `warp`, or exited warps, held the barrier up.
    void settle(Warp& warp);

    [[nodiscard]] LaneMask lanes_of(unsigned warp) const { return lanes_[warp]; }
    [[nodiscard]] bool is_idle() const { return present_ == 0 && arrivals_ == 0; }

private:
    void check_alignment(const Warp& warp, LaneMask lanes, Site site, bool aligned);
    void release();
    void reduce_votes();

    Block& block_;
    unsigned number_;
    BarrierMode mode_ = BarrierMode::sync;  ///< Of the lanes that wait for the release.
    std::uint32_t threads_ = 0;
    std::array<LaneMask, most_warps_per_block> lanes_{};
    WarpMask present_ = 0;  ///< Warps with any lane here.
    WarpMask passing_ = 0;  ///< Those of them that only arrive.
    WarpMask waiting_ = 0;  ///< Those of them that have arrived whole.
    WarpMask aligned_ = 0;  ///< Those of them whose lanes came from an aligned instruction.
    unsigned arrivals_ = 0;
};

}  // namespace miscue::simulator
