// The convergence barriers of a warp: `BSSY`, `BSYNC`, `BREAK` and `BMOV`.
#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "simulator/core/warp.hpp"

namespace miscue::simulator::sass {

/// Each `BSSY` calls a meeting. A lane's barrier register holds a token for the meeting that it is
/// in, or 0, so lanes on different paths can use one register, and save it across a call.
class Convergence {
public:
    void clear();

    void call_meeting(Warp& warp, unsigned barrier, LaneMask lanes);
    void leave(unsigned barrier, LaneMask lanes);
    /// Gives whether the lanes are all that their meetings wait for. Otherwise they are suspended,
    /// until `settle` wakes them.
    bool arrive(Warp& warp, unsigned barrier, LaneMask lanes, Site site);

    /// Ends the meetings that are complete. If no lane can run, a meeting also goes on without
    /// those that are `aside` or that wait for something else, as on a GPU.
    void settle(Warp& warp, LaneMask aside);

    Words& tokens(unsigned barrier) { return tokens_[barrier]; }

private:
    struct Meeting {
        LaneMask members = 0;
        LaneMask arrived = 0;
    };

    /// Takes from `lanes` those that hold the same token as the first. The token is 0 unless they
    /// are members.
    std::pair<std::uint32_t, LaneMask> take_group(unsigned barrier, LaneMask& lanes) const;
    void remove(std::uint32_t token, LaneMask lanes);
    void end_meetings(Warp& warp, LaneMask excused);

    std::array<Words, 16> tokens_{};
    std::vector<Meeting> meetings_;  ///< By token.
    std::vector<std::uint32_t> spare_tokens_;
    std::vector<std::uint32_t> awaited_;  ///< The meetings at which lanes wait.
    LaneMask waiting_ = 0;
    std::uint32_t used_barriers_ = 0;
};

}  // namespace miscue::simulator::sass
