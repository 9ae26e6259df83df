#include "simulator/core/barrier.hpp"

#include <utility>

#include <fmt/core.h>

#include "simulator/core/block.hpp"

namespace miscue::simulator {

void Barrier::arrive(Warp& warp, LaneMask lanes, BarrierMode mode, std::uint32_t threads, Site site,
                     bool aligned) {
    const auto misuse = [&](const std::string& what) {
        warp.fault(first_lane(lanes), site, cause::barrier,
                   fmt::format("reaches barrier {} {}", number_, what));
    };
    const std::uint32_t whole_block = block_.warp_count() * warp_size;
    if (threads == 0) threads = whole_block;
    if (threads % warp_size != 0 || threads > whole_block) {
        misuse(fmt::format("with a count of {}, which no set of the block's warps makes", threads));
    }
    if (!is_idle() && threads != threads_) {
        misuse(fmt::format("with a count of {}, while others wait for {}", threads, threads_));
    }
    if (warp.device.options.check) check_alignment(warp, lanes, site, aligned);
    threads_ = threads;
    if (mode == BarrierMode::arrive) {
        passing_ |= 1U << warp.index;
    } else {
        if ((present_ & ~passing_) != 0 && mode != mode_) {
            misuse("while others wait there for another kind of result");
        }
        mode_ = mode;
    }
    present_ |= 1U << warp.index;
    lanes_[warp.index] |= lanes;
    warp.suspend(lanes, site);
    settle(warp);
}

void Barrier::check_alignment(const Warp& warp, LaneMask lanes, Site site, bool aligned) {
    const WarpMask bit = 1U << warp.index;
    const LaneMask earlier = lanes_[warp.index];
    if (earlier == 0) aligned_ &= ~bit;
    if (aligned) aligned_ |= bit;
    if (earlier == 0 || (aligned_ & bit) == 0) return;
    const LaneMask elsewhere = earlier & ~lanes_equal(warp.wait_sites(), site);
    if (elsewhere == 0) return;
    const unsigned other = first_lane(elsewhere);
    warp.fault(first_lane(lanes), site, cause::barrier,
               fmt::format("reaches barrier {} while {} waits there, but an aligned barrier needs "
                           "the whole warp at one instruction",
                           number_, warp.describe(other, warp.wait_sites()[other])));
}

void Barrier::settle(Warp& warp) {
    const WarpMask bit = 1U << warp.index;
    if ((present_ & ~waiting_ & bit) != 0 && lanes_[warp.index] == warp.live()) {
        ++arrivals_;
        if ((passing_ & bit) != 0) {
            Observer* observer = warp.device.observer;
            if (observer != nullptr) observer->on_barrier_arrival(warp, number_);
            warp.paths.wake(std::exchange(lanes_[warp.index], 0));
            present_ &= ~bit;
            passing_ &= ~bit;
        } else {
            waiting_ |= bit;
        }
    }
    // A barrier that waits only for exited threads is released (PTX ISA, exit).
    if (arrivals_ * warp_size >= threads_ || waiting_ == block_.live_warps()) release();
}

void Barrier::release() {
    if (mode_ != BarrierMode::sync) reduce_votes();
    for (const unsigned index : EachBit{waiting_}) {
        block_.warp(index).paths.wake(std::exchange(lanes_[index], 0));
    }
    Observer* observer = block_.device().observer;
    if (observer != nullptr) observer->on_barrier_release(block_, number_, waiting_);
    present_ &= ~waiting_;
    waiting_ = 0;
    arrivals_ = 0;
}

void Barrier::reduce_votes() {
    std::uint32_t yes = 0;
    std::uint32_t no = 0;
    bool unsure = false;
    bool decided = false;
    for (const unsigned index : EachBit{waiting_}) {
        const Exchange& exchange = block_.warp(index).exchange;
        const LaneMask votes = lanes_with(exchange.value[value_plane]);
        const LaneMask sure = lanes_[index] & ~lanes_with(exchange.value[undefined_plane]);
        yes += std::popcount(lanes_[index] & votes);
        no += std::popcount(lanes_[index] & ~votes);
        unsure |= sure != lanes_[index];
        decided |= (sure & (mode_ == BarrierMode::any ? votes : ~votes)) != 0;
    }
    const bool holds = mode_ == BarrierMode::any ? yes != 0 : no == 0;
    for (const unsigned index : EachBit{waiting_}) {
        Exchange& exchange = block_.warp(index).exchange;
        exchange.set_result(lanes_[index], yes, unsure ? ~0U : 0);
        exchange.set_flag(lanes_[index], holds ? all_lanes : 0, unsure && !decided);
    }
}

}  // namespace miscue::simulator
