#include <algorithm>

#include "fuzz/language/oracle/machine.hpp"

namespace miscue::fuzz {
namespace {

Bits combined(Atomic how, Type type, Bits a, Bits b) {
    const bool is_less = (a ^ lowest_of(type)) < (b ^ lowest_of(type));
    switch (how) {
        case Atomic::add: return (a + b) & mask_of(type);
        case Atomic::sub: return (a - b) & mask_of(type);
        case Atomic::min: return is_less ? a : b;
        case Atomic::max: return is_less ? b : a;
        case Atomic::bit_and: return a & b;
        case Atomic::bit_or: return a | b;
        case Atomic::bit_xor: break;
    }
    return a ^ b;
}

Atomic combination_of(Collective reduction) {
    switch (reduction) {
        case Collective::reduce_add: return Atomic::add;
        case Collective::reduce_min: return Atomic::min;
        case Collective::reduce_max: return Atomic::max;
        case Collective::all:
        case Collective::reduce_and: return Atomic::bit_and;
        case Collective::any:
        case Collective::reduce_or: return Atomic::bit_or;
        default: return Atomic::bit_xor;
    }
}

unsigned shuffle_source(Collective shuffle, unsigned lane, Bits operand, unsigned width) {
    if (operand >= width) throw Refusal{"unclear-shuffle"};
    const auto amount = static_cast<unsigned>(operand);
    switch (shuffle) {
        case Collective::shuffle: return lane - lane % width + amount;
        case Collective::shuffle_up: return lane % width < amount ? lane : lane - amount;
        case Collective::shuffle_down: return lane % width + amount < width ? lane + amount : lane;
        default: return lane ^ amount;
    }
}

/// What one lane gets from a vote, a match or a reduction.
Bits gathered(const Node& node, const Bits* warp, unsigned own, std::uint32_t members) {
    const auto collective = static_cast<Collective>(node.style);
    const bool gives_lanes = collective == Collective::ballot || collective == Collective::match;
    std::optional<Bits> result;
    for (; members != 0; members &= members - 1) {
        const int lane = std::countr_zero(members);
        Bits part = warp[lane];
        if (collective == Collective::match) part = part == warp[own] ? 1 : 0;
        if (gives_lanes) part <<= lane;
        result = result ? combined(combination_of(collective), node.type(), *result, part) : part;
    }
    return result.value_or(0);
}

using WarpMasks = std::array<std::uint32_t, LockStep::max_threads / warp_threads>;

WarpMasks masks_of(const std::vector<std::uint16_t>& threads) {
    WarpMasks masks{};
    for (const auto thread : threads) masks[thread / warp_threads] |= 1U << thread % warp_threads;
    return masks;
}

}  // namespace

void LockStep::synchronise(Reach reach, const Threads& threads) {
    if (reach == Reach::block) {
        if (threads.size() != tree_.threads) throw Refusal{"divergent-barrier"};
        memory_.synchronise_block();
        return;
    }
    const WarpMasks masks = masks_of(threads);
    for (unsigned warp = 0; warp < masks.size(); ++warp) {
        if (masks[warp] == 0) continue;
        if (masks[warp] != ~0U) throw Refusal{"divergent-barrier"};
        memory_.synchronise_warp(warp);
    }
}

void LockStep::cooperate(const Node& node, const Threads& threads, Values& out) {
    const auto collective = static_cast<Collective>(node.style);
    Values values;
    evaluate(node.kids[0], threads, values);
    if (collective >= Collective::block_count) {
        synchronise(Reach::block, threads);
        Bits result = std::ranges::count_if(threads, [&](auto t) { return values[t] != 0; });
        if (collective == Collective::block_and) result = result == threads.size() ? 1 : 0;
        if (collective == Collective::block_or) result = result != 0 ? 1 : 0;
        for (const auto thread : threads) out[thread] = result;
        return;
    }
    Values masks;
    Values amounts;
    evaluate(node.kids[1], threads, masks);
    if (node.kids.size() > 2) evaluate(node.kids[2], threads, amounts);
    const WarpMasks present = masks_of(threads);
    for (const auto thread : threads) {
        const std::uint32_t members = present[thread / warp_threads];
        if (masks[thread] != members) throw Refusal{"divergent-collective"};
        const unsigned lane = thread % warp_threads;
        const Bits* warp = &values[thread - lane];
        if (collective > Collective::shuffle_xor) {
            out[thread] = gathered(node, warp, lane, members);
            continue;
        }
        const unsigned source = shuffle_source(collective, lane, amounts[thread], node.bits);
        if ((members >> source & 1) == 0) throw Refusal{"divergent-collective"};
        out[thread] = warp[source];
    }
}

void LockStep::update_atomically(const Node& node, const Threads& threads) {
    const auto atomic = static_cast<Atomic>(node.style);
    Values places;
    Values values;
    locate(node.kids[0], threads, places);
    evaluate(node.kids[1], threads, values);
    for (const auto thread : threads) {
        const Reference to = reference_in(places[thread]);
        Bits& cell = memory_.update(to.variable, to.cell(1), thread, atomic);
        cell = combined(atomic, node.kids[0].type(), cell, values[thread]);
    }
}

}  // namespace miscue::fuzz
