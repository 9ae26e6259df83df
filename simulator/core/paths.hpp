// Divergence: which lanes of a warp are where, and which of them run next.
#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>
#include <vector>

#include "simulator/core/lanes.hpp"
#include "simulator/core/stack.hpp"

namespace miscue::simulator {

/// Lanes that are at the same instruction of the same call.
struct Path {
    Frame* frame = nullptr;
    std::uint32_t pc = 0;
    LaneMask lanes = 0;
};

/// The paths of a warp that are not running. The deepest call goes first and then the lowest `pc`,
/// so lanes that are ahead wait for the others and join them. Lanes that wait or have yielded hold
/// nobody up, which gives each thread the progress that independent scheduling promises.
class Paths {
public:
    void add(const Path& path) {
        for (Path& other : paths_) {
            if (other.pc == path.pc && other.frame == path.frame) {
                other.lanes |= path.lanes;
                return;
            }
        }
        paths_.push_back(path);
    }

    /// Removes the lanes that are to run next, if any can.
    std::optional<Path> take() {
        Path* best = nullptr;
        for (Path& path : paths_) {
            if (ready(path) != 0 && (best == nullptr || precedes(path, *best))) best = &path;
        }
        if (best == nullptr) return std::nullopt;
        return take_ready(*best);
    }

    /// Like `take`, for the lanes that are where `lane` is. That one must be ready.
    Path take_with(unsigned lane) {
        return take_ready(*std::ranges::find_if(
            paths_, [&](const Path& path) { return has_lane(path.lanes, lane); }));
    }

    /// A path running in `frame` must be put back when it reaches or passes this `pc`.
    [[nodiscard]] std::uint32_t meeting_point(const Frame* frame) const {
        std::uint32_t pc = ~0U;
        for (const Path& path : paths_) {
            if (path.frame == frame && ready(path) != 0) pc = std::min(pc, path.pc);
        }
        return pc;
    }

    /// Null for a lane that is running or has exited.
    [[nodiscard]] const Frame* frame_of(unsigned lane) const {
        for (const Path& path : paths_) {
            if (has_lane(path.lanes, lane)) return path.frame;
        }
        return nullptr;
    }

    void suspend(LaneMask lanes) { waiting_ |= lanes; }
    void wake(LaneMask lanes) { waiting_ &= ~lanes; }
    /// Sets lanes aside until every other thread of the block has had its turn.
    void yield(LaneMask lanes) { yielded_ |= lanes; }
    void resume_yielded() { yielded_ = 0; }

    [[nodiscard]] LaneMask waiting() const { return waiting_; }
    [[nodiscard]] LaneMask yielded() const { return yielded_; }

private:
    [[nodiscard]] LaneMask ready(const Path& path) const {
        return path.lanes & ~(waiting_ | yielded_);
    }

    Path take_ready(Path& path) {
        const Path next{path.frame, path.pc, ready(path)};
        path.lanes &= ~next.lanes;
        if (path.lanes == 0) {
            path = paths_.back();
            paths_.pop_back();
        }
        return next;
    }

    static bool precedes(const Path& a, const Path& b) {
        return a.frame->depth != b.frame->depth ? a.frame->depth > b.frame->depth : a.pc < b.pc;
    }

    std::vector<Path> paths_;
    LaneMask waiting_ = 0;
    LaneMask yielded_ = 0;
};

}  // namespace miscue::simulator
