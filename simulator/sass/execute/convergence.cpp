#include "simulator/sass/execute/convergence.hpp"

#include <algorithm>

namespace miscue::simulator::sass {
namespace {

void set_tokens(Words& row, std::uint32_t token, LaneMask lanes) {
    Words values;
    fill(values, token);
    blend(row, values, lanes);
}

}  // namespace

void Convergence::clear() {
    for (const unsigned barrier : EachBit{used_barriers_}) fill(tokens_[barrier], 0);
    used_barriers_ = 0;
    meetings_.assign(1, {});
    spare_tokens_.clear();
    awaited_.clear();
    waiting_ = 0;
}

std::pair<std::uint32_t, LaneMask> Convergence::take_group(unsigned barrier,
                                                           LaneMask& lanes) const {
    const std::uint32_t token = tokens_[barrier][first_lane(lanes)];
    const LaneMask group = lanes & lanes_equal(tokens_[barrier], token);
    lanes &= ~group;
    const LaneMask members = token < meetings_.size() ? meetings_[token].members & group : 0;
    return {members != 0 ? token : 0, members};
}

void Convergence::remove(std::uint32_t token, LaneMask lanes) {
    Meeting& meeting = meetings_[token];
    meeting.members &= ~lanes;
    meeting.arrived &= ~lanes;
    if (meeting.members == 0) spare_tokens_.push_back(token);
}

void Convergence::call_meeting(Warp& warp, unsigned barrier, LaneMask lanes) {
    leave(barrier, lanes);
    if (spare_tokens_.empty()) {
        constexpr std::size_t uncounted = 1024;
        if (meetings_.size() > uncounted) warp.device.limit.take(4 * sizeof(Meeting));
        spare_tokens_.push_back(static_cast<std::uint32_t>(meetings_.size()));
        meetings_.emplace_back();
    }
    meetings_[spare_tokens_.back()] = {lanes, 0};
    set_tokens(tokens_[barrier], spare_tokens_.back(), lanes);
    spare_tokens_.pop_back();
    used_barriers_ |= 1U << barrier;
}

void Convergence::leave(unsigned barrier, LaneMask lanes) {
    const LaneMask holders = lanes & lanes_with(tokens_[barrier]);
    if (holders == 0) return;
    for (LaneMask left = holders; left != 0;) {
        const auto [token, group] = take_group(barrier, left);
        if (token != 0) remove(token, group);
    }
    set_tokens(tokens_[barrier], 0, holders);
}

bool Convergence::arrive(Warp& warp, unsigned barrier, LaneMask lanes, Site site) {
    bool is_complete = true;
    for (LaneMask left = lanes; left != 0;) {
        const auto [token, group] = take_group(barrier, left);
        if (token == 0) continue;
        Meeting& meeting = meetings_[token];
        if ((meeting.members & warp.live()) == group) {
            remove(token, all_lanes);
            continue;
        }
        if (meeting.arrived == 0) awaited_.push_back(token);
        meeting.arrived |= group;
        waiting_ |= group;
        warp.suspend(group, site);
        is_complete = false;
    }
    set_tokens(tokens_[barrier], 0, lanes);
    return is_complete;
}

void Convergence::end_meetings(Warp& warp, LaneMask excused) {
    std::erase_if(awaited_, [&](std::uint32_t token) {
        const auto [members, arrived] = meetings_[token];
        const LaneMask missing = members & warp.live() & ~arrived;
        if ((missing & ~excused) != 0) return false;
        warp.paths.wake(arrived);
        waiting_ &= ~arrived;
        remove(token, ~missing);
        return true;
    });
}

void Convergence::settle(Warp& warp, LaneMask aside) {
    if (waiting_ == 0) return;
    end_meetings(warp, 0);
    if ((warp.live() & ~warp.paths.waiting() & ~aside) == 0) end_meetings(warp, ~waiting_);
}

}  // namespace miscue::simulator::sass
