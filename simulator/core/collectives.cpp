#include "simulator/core/collectives.hpp"

#include <algorithm>

namespace miscue::simulator {
namespace {

void shuffle(LaneMask lanes, Exchange& exchange) {
    for (const unsigned lane : EachBit{lanes}) {
        const unsigned source = exchange.extra[value_plane][lane];
        // Reading a lane that takes no part gives an unpredictable value (PTX ISA, shfl.sync).
        const bool present = has_lane(lanes, source);
        const bool known = present && exchange.extra[undefined_plane][lane] == 0;
        exchange.result[value_plane][lane] =
            present ? exchange.value[value_plane][source] : garbage_word;
        exchange.result[undefined_plane][lane] =
            known ? exchange.value[undefined_plane][source] : ~0U;
    }
}

void vote(Collective collective, LaneMask lanes, Exchange& exchange) {
    const LaneMask yes = lanes_with(exchange.value[value_plane]) & lanes;
    const LaneMask no = lanes & ~yes;
    const LaneMask unsure = lanes_with(exchange.value[undefined_plane]) & lanes;
    if (collective == Collective::ballot) return exchange.set_result(lanes, yes, unsure);
    const bool surely_yes = (yes & ~unsure) != 0;
    const bool surely_no = (no & ~unsure) != 0;
    bool holds = yes == 0 || no == 0;
    bool decided = surely_yes && surely_no;
    if (collective == Collective::vote_all) {
        holds = no == 0;
        decided = surely_no;
    } else if (collective == Collective::vote_any) {
        holds = yes != 0;
        decided = surely_yes;
    }
    exchange.set_flag(lanes, holds ? lanes : 0, unsure != 0 && !decided);
}

void match(Collective collective, LaneMask lanes, Exchange& exchange) {
    const LaneMask unsure = lanes & (lanes_with(exchange.value[undefined_plane]) |
                                     lanes_with(exchange.extra[undefined_plane]));
    const auto peers_of = [&](unsigned lane) {
        const Words& low = exchange.value[value_plane];
        const Words& high = exchange.extra[value_plane];
        return lanes & lanes_equal(low, low[lane]) & lanes_equal(high, high[lane]);
    };
    if (collective == Collective::match_all) {
        const LaneMask result = peers_of(first_lane(lanes)) == lanes ? lanes : 0;
        exchange.set_result(lanes, result, unsure != 0 ? lanes : 0);
        return exchange.set_flag(lanes, result, unsure != 0);
    }
    for (const unsigned lane : EachBit{lanes}) {
        exchange.result[value_plane][lane] = peers_of(lane);
        exchange.result[undefined_plane][lane] = has_lane(unsure, lane) ? lanes : unsure;
    }
}

std::uint32_t reduce_pair(Collective collective, std::uint32_t a, std::uint32_t b) {
    const bool signed_less = static_cast<std::int32_t>(a) < static_cast<std::int32_t>(b);
    switch (collective) {
        case Collective::min_signed: return signed_less ? a : b;
        case Collective::max_signed: return signed_less ? b : a;
        case Collective::min_unsigned: return std::min(a, b);
        case Collective::max_unsigned: return std::max(a, b);
        case Collective::bit_and: return a & b;
        case Collective::bit_or: return a | b;
        case Collective::bit_xor: return a ^ b;
        default: return a + b;
    }
}

void reduce(Collective collective, LaneMask lanes, Exchange& exchange) {
    std::uint32_t total = 0;
    std::uint32_t undefined = 0;
    for (const unsigned lane : EachBit{lanes}) {
        const std::uint32_t value = exchange.value[value_plane][lane];
        total = lane == first_lane(lanes) ? value : reduce_pair(collective, total, value);
        undefined |= exchange.value[undefined_plane][lane];
    }
    const bool bitwise = collective >= Collective::bit_and;
    exchange.set_result(lanes, total, bitwise || undefined == 0 ? undefined : ~0U);
}

}  // namespace

void Exchange::set_result(LaneMask lanes, std::uint32_t bits, std::uint32_t undefined) {
    Words row;
    fill(row, bits);
    blend(result[value_plane], row, lanes);
    fill(row, undefined);
    blend(result[undefined_plane], row, lanes);
}

void Exchange::set_flag(LaneMask lanes, LaneMask holds, bool undefined) {
    flag[value_plane] = (flag[value_plane] & ~lanes) | (holds & lanes);
    flag[undefined_plane] = (flag[undefined_plane] & ~lanes) | (undefined ? lanes : 0);
}

void perform(Collective collective, LaneMask lanes, Exchange& exchange) {
    switch (collective) {
        case Collective::sync: return;
        case Collective::elect:
            exchange.set_result(lanes, first_lane(lanes), 0);
            return exchange.set_flag(lanes, lane_bit[first_lane(lanes)], false);
        case Collective::shuffle_up:
        case Collective::shuffle_down:
        case Collective::shuffle_butterfly:
        case Collective::shuffle_index: return shuffle(lanes, exchange);
        case Collective::vote_all:
        case Collective::vote_any:
        case Collective::vote_uniform:
        case Collective::ballot: return vote(collective, lanes, exchange);
        case Collective::match_any:
        case Collective::match_all: return match(collective, lanes, exchange);
        default: return reduce(collective, lanes, exchange);
    }
}

MISCUE_VECTORISED LaneMask shuffle_sources(Collective shuffle, const Words& selectors,
                                           const Words& bounds, Words& sources) {
    LaneMask in_range = 0;
    for (int lane = 0; lane < static_cast<int>(warp_size); ++lane) {
        const auto selector = static_cast<int>(selectors[lane] & 31);
        const auto segment = static_cast<int>(bounds[lane] >> 8 & 31);
        const int limit = (lane & segment) | (static_cast<int>(bounds[lane] & 31) & ~segment);
        int source = (lane & segment) | (selector & ~segment);
        if (shuffle == Collective::shuffle_up) source = lane - selector;
        if (shuffle == Collective::shuffle_down) source = lane + selector;
        if (shuffle == Collective::shuffle_butterfly) source = lane ^ selector;
        const bool valid = shuffle == Collective::shuffle_up ? source >= limit : source <= limit;
        sources[lane] = valid ? source : lane;
        in_range |= lane_bit[lane] & -static_cast<LaneMask>(valid);
    }
    return in_range;
}

}  // namespace miscue::simulator
