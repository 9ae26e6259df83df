#include "simulator/core/checkers/happens_before.hpp"

#include <algorithm>

namespace miscue::simulator {
namespace {

// A clock has a key for each block, each warp and each thread.
constexpr std::uint64_t keys_per_warp = 64;

std::uint64_t thread_key(WarpId warp, unsigned lane) {
    return warp * keys_per_warp + lane;
}

std::uint64_t warp_key(WarpId warp) {
    return thread_key(warp, warp_size);
}

std::uint64_t block_key(WarpId warp) {
    return thread_key(warp - warp % most_warps_per_block, warp_size + 1);
}

constexpr auto block_scope = static_cast<std::size_t>(Scope::block);
constexpr auto device_scope = static_cast<std::size_t>(Scope::device);

/// How many scopes `scope` takes in, itself included.
std::size_t scopes_within(Scope scope) {
    return static_cast<std::size_t>(scope) + 1;
}

}  // namespace

void HappensBefore::Knowledge::join(const Knowledge& other) {
    ordered.join(other.ordered);
    // A fence in one thread and a flag in another work together across a barrier, as in the common
    // `__threadfence(); __syncthreads(); if (leader) atomicAdd(...)`.
    for (const std::size_t scope : {block_scope, device_scope}) {
        fenced[scope].join(other.fenced[scope]);
        observed[scope].join(other.observed[scope]);
    }
}

HappensBefore::View::View(WarpId id, const BlockState& block, const WarpState& warp)
    : id_(id),
      block_(block),
      warp_(warp),
      detailed_(!warp.lane_syncs.empty() || !warp.lanes.empty() || !block.common.ordered.empty()) {}

LaneMask HappensBefore::View::unordered_in_detail(unsigned lane, WarpId warp, LaneMask lanes,
                                                  Time time) const {
    if (warp == id_ && !warp_.lane_syncs.empty()) {
        for (const unsigned other : EachBit{lanes}) {
            if (time < warp_.lane_syncs[lane][other]) lanes &= ~lane_bit[other];
        }
    }
    const auto consult = [&](const Clock& clock) {
        if (clock.empty() || lanes == 0) return;
        if (time < clock.at(block_key(warp)) || time < clock.at(warp_key(warp))) lanes = 0;
        for (const unsigned other : EachBit{lanes}) {
            if (time < clock.at(thread_key(warp, other))) lanes &= ~lane_bit[other];
        }
    };
    consult(block_.common.ordered);
    if (!warp_.lanes.empty()) consult(warp_.lanes[lane].ordered);
    return lanes;
}

HappensBefore::View HappensBefore::view(const Warp& warp) const {
    const BlockState& block = *blocks_[warp.block.slot()];
    return {id_of(warp), block, block.warps[warp.index]};
}

Time HappensBefore::tick() {
    if (++now_ == 0) {
        throw Stop{Ending::unsupported, {}, "the launch synchronises too often to check for races"};
    }
    return now_;
}

HappensBefore::Knowledge& HappensBefore::knowledge_of(const Warp& warp, unsigned lane) {
    WarpState& state = state_of(warp);
    state.lanes.resize(warp_size);
    return state.lanes[lane];
}

void HappensBefore::start_block(const Block& block) {
    if (block.slot() == blocks_.size()) blocks_.emplace_back();
    blocks_[block.slot()] = std::make_unique<BlockState>();
    state_of(block).warps.resize(block.warp_count());
}

void HappensBefore::sync_warp(const Warp& warp, LaneMask members) {
    WarpState& state = state_of(warp);
    state.stamp = tick();
    if (members == warp.lanes()) {
        state.whole_sync = state.stamp;
        state.lane_syncs.clear();
    } else {
        state.lane_syncs.resize(warp_size);
        Words heard{};
        for (const unsigned member : EachBit{members}) {
            for (unsigned lane = 0; lane < warp_size; ++lane) {
                heard[lane] = std::max(heard[lane], state.lane_syncs[member][lane]);
            }
        }
        for (const unsigned member : EachBit{members}) heard[member] = state.stamp;
        for (const unsigned member : EachBit{members}) state.lane_syncs[member] = heard;
    }
    if (state.lanes.empty()) return;
    Knowledge shared;
    for (const unsigned member : EachBit{members}) shared.join(state.lanes[member]);
    for (const unsigned member : EachBit{members}) state.lanes[member] = shared;
}

void HappensBefore::arrive(const Warp& warp, unsigned barrier) {
    sync_warp(warp, warp.lanes());
    const WarpState& state = state_of(warp);
    Knowledge& brought = state_of(warp.block).barriers[barrier];
    brought.ordered.raise(nodes_, warp_key(id_of(warp)), state.stamp);
    if (!state.lanes.empty()) brought.join(state.lanes.front());
}

void HappensBefore::release_barrier(const Block& block, unsigned barrier, WarpMask waiting) {
    BlockState& state = state_of(block);
    if (waiting == block.live_warps()) {
        state.whole_sync = tick();
        for (WarpState& warp : state.warps) {
            for (const Knowledge& lane : warp.lanes) state.common.join(lane);
            warp.lanes.clear();
            warp.lane_syncs.clear();
            warp.stamp = warp.whole_sync = state.whole_sync;
        }
    } else {
        // The warps that waited have done nothing since they came, so they can be counted in now.
        for (const unsigned index : EachBit{waiting}) arrive(block.warp(index), barrier);
        for (const unsigned index : EachBit{waiting}) {
            state.warps[index].lanes.assign(warp_size, state.barriers[barrier]);
        }
    }
    state.barriers[barrier] = {};
}

Clock HappensBefore::past_of(const Warp& warp, unsigned lane) {
    const BlockState& block = state_of(warp.block);
    WarpState& state = state_of(warp);
    const WarpId id = id_of(warp);
    // Kept in the thread's own clock, so that its next release shares the nodes.
    Clock& past = knowledge_of(warp, lane).ordered;
    past.join(block.common.ordered);
    past.raise(nodes_, block_key(id), block.whole_sync);
    if (state.whole_sync > block.whole_sync) past.raise(nodes_, warp_key(id), state.whole_sync);
    for (unsigned other = 0; other < state.lane_syncs.size(); ++other) {
        past.raise(nodes_, thread_key(id, other), state.lane_syncs[lane][other]);
    }
    state.stamp = tick();
    past.raise(nodes_, thread_key(id, lane), state.stamp);
    return past;
}

void HappensBefore::fence(const Warp& warp, LaneMask lanes, Order order, Scope scope) {
    const Knowledge& common = state_of(warp.block).common;
    for (const unsigned lane : EachBit{lanes}) {
        Knowledge& knowledge = knowledge_of(warp, lane);
        for (std::size_t level = 0; level < scopes_within(scope) && acquires(order); ++level) {
            knowledge.ordered.join(knowledge.observed[level]);
            knowledge.ordered.join(common.observed[level]);
        }
        if (!releases(order)) continue;
        const Clock past = past_of(warp, lane);
        std::fill_n(knowledge.fenced.begin(), scopes_within(scope), past);
    }
}

void HappensBefore::strong_read(const Warp& warp, unsigned lane, std::uint64_t address,
                                const Access& access) {
    const std::array places{&state_of(warp.block).released, &released_};
    for (std::size_t level = 0; level < scopes_within(access.scope); ++level) {
        if (places[level]->empty()) continue;
        const auto found = places[level]->find(address / 4);
        if (found == places[level]->end()) continue;
        const Flag& flag = found->second;
        Knowledge& knowledge = knowledge_of(warp, lane);
        // The two flags share no nodes, so joining both would walk the whole of the block's.
        const bool redundant =
            level == block_scope && access.scope == Scope::device && !flag.block_only;
        if (!acquires(access.order)) {
            knowledge.observed[level].join(flag.clock);
        } else if (!redundant) {
            knowledge.ordered.join(flag.clock);
        }
    }
}

void HappensBefore::strong_write(const Warp& warp, unsigned lane, std::uint64_t address,
                                 const Access& access) {
    BlockState& block = state_of(warp.block);
    const WarpState& state = state_of(warp);
    const Clock past = releases(access.order) ? past_of(warp, lane) : Clock{};
    const Scope scope = space_of(address) == Space::shared ? Scope::block : access.scope;
    const std::array places{&block.released, &released_};
    std::array<Clock, 2> published;
    for (std::size_t level = 0; level < scopes_within(scope); ++level) {
        published[level] = past;
        published[level].join(block.common.fenced[level]);
        if (!state.lanes.empty()) published[level].join(state.lanes[lane].fenced[level]);
    }
    for (const std::size_t level : {block_scope, device_scope}) {
        if (published[level].empty()) continue;
        const auto [place, is_new] = places[level]->try_emplace(address / 4);
        constexpr std::uint64_t bytes_per_flag = 64;
        if (is_new && level == device_scope) warp.device.limit.take(bytes_per_flag);
        place->second.clock.join(published[level]);
        place->second.block_only |= !published[level].is_copy_of(published[device_scope]);
    }
}

}  // namespace miscue::simulator
