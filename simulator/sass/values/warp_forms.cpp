// Exchanges among the lanes that execute an instruction together. None of them waits: ptxas puts a
// `WARPSYNC` before those that need one.
#include <array>

#include "simulator/sass/execute/lanewise.hpp"
#include "simulator/sass/values/forms.hpp"

namespace miscue::simulator::sass {
namespace exchanges {
namespace {

const Step* run_shuffle(Machine& machine, const Step& step) {
    Words from;
    const LaneMask in_range =
        shuffle_sources(step.detail<Collective>(), machine.read(step.sources[1]),
                        machine.read(step.sources[2]), from);
    const Words& values = machine.read(step.sources[0]);
    const LaneMask active = machine.active();
    Words results;
    for (unsigned lane = 0; lane < warp_size; ++lane) results[lane] = values[from[lane]];
    for (const unsigned lane : EachBit{active == all_lanes ? 0 : active}) {
        if (!has_lane(active, from[lane])) results[lane] = machine.invent("an absent lane");
    }
    machine.set(step.results[0], in_range);
    machine.write(step.results[1], results);
    return &step + 1;
}

void decode_shfl(Decoder& decoder) {
    const auto mode = decoder.expect<Collective>({{"IDX", Collective::shuffle_index},
                                                  {"UP", Collective::shuffle_up},
                                                  {"DOWN", Collective::shuffle_down},
                                                  {"BFLY", Collective::shuffle_butterfly}});
    decoder.predicate_result();
    decoder.result();
    for (int source = 0; source < 3; ++source) decoder.source();
    decoder.emit(run_shuffle, mode);
}

const Step* run_vote(Machine& machine, const Step& step) {
    const LaneMask yes = machine.holds(step.sources[0]) & machine.active();
    const auto mode = step.detail<Collective>();
    const bool all = yes == machine.active();
    machine.broadcast(step.results[0], yes);
    machine.broadcast_truth(step.results[1], mode == Collective::vote_all   ? all
                                             : mode == Collective::vote_any ? yes != 0
                                                                            : all || yes == 0);
    return &step + 1;
}

template <bool gives_uniform>
void decode_vote(Decoder& decoder) {
    const auto mode = decoder.expect<Collective>({{"ALL", Collective::vote_all},
                                                  {"ANY", Collective::vote_any},
                                                  {"EQ", Collective::vote_uniform}});
    if (decoder.next_is_predicate()) {
        decoder.add_result(row::discarded);
    } else {
        gives_uniform ? decoder.uniform_result() : decoder.result();
    }
    decoder.predicate_result();
    decoder.predicate_source();
    decoder.emit(run_vote, mode);
}

const Step* run_match(Machine& machine, const Step& step) {
    Exchange exchange;
    exchange.value[value_plane] = machine.read(step.sources[0]);
    exchange.extra[value_plane] = machine.read(step.sources[1]);
    perform(step.detail<Collective>(), machine.active(), exchange);
    machine.set(step.results[0], exchange.flag[value_plane]);
    machine.write(step.results[1], exchange.result[value_plane]);
    return &step + 1;
}

void decode_match(Decoder& decoder) {
    const auto mode = decoder.expect<Collective>(
        {{"ALL", Collective::match_all}, {"ANY", Collective::match_any}});
    mode == Collective::match_all ? decoder.predicate_result()
                                  : decoder.add_result(truth::discarded);
    decoder.result();
    decoder.source(decoder.take("U64") ? 2 : 1);
    decoder.add_source(row::zero);
    decoder.emit(run_match, mode);
}

const Step* run_reduction(Machine& machine, const Step& step) {
    Exchange exchange;
    exchange.value[value_plane] = machine.read(step.sources[0]);
    perform(step.detail<Collective>(), machine.active(), exchange);
    machine.broadcast(step.results[0], exchange.result[value_plane][first_lane(machine.active())]);
    return &step + 1;
}

void decode_redux(Decoder& decoder) {
    using enum Collective;
    const bool is_signed = decoder.take("S32");
    const auto mode = decoder.take<Collective>({{"OR", bit_or},
                                                {"XOR", bit_xor},
                                                {"SUM", add},
                                                {"MIN", is_signed ? min_signed : min_unsigned},
                                                {"MAX", is_signed ? max_signed : max_unsigned}});
    decoder.uniform_result();
    decoder.source();
    decoder.emit(run_reduction, mode.value_or(bit_and));
}

/// Takes the value of the lowest lane, and tells each lane whether its own is another.
const Step* run_to_uniform(Machine& machine, const Step& step) {
    const Words& values = machine.read(step.sources[0]);
    const U32 value = values[first_lane(machine.active())];
    if (step.results[0] != truth::discarded)
        machine.set(step.results[0], ~lanes_equal(values, value));
    machine.broadcast(step.results[1], value);
    return &step + 1;
}

void decode_r2ur(Decoder& decoder) {
    decoder.optional_predicate_result();
    decoder.uniform_result();
    decoder.source();
    decoder.emit(run_to_uniform);
}

const Step* run_election(Machine& machine, const Step& step) {
    const LaneMask candidates = machine.holds(step.sources[0]) & machine.active();
    machine.set(step.results[0], candidates & -candidates);
    machine.broadcast(step.results[1], candidates != 0 ? first_lane(candidates) : ~0U);
    return &step + 1;
}

void decode_elect(Decoder& decoder) {
    decoder.predicate_result();
    decoder.uniform_result();
    decoder.predicate_source();
    decoder.emit(run_election);
}

constexpr auto table = std::to_array<Form>({
    {"ELECT", decode_elect},
    {"MATCH", decode_match},
    {"R2UR", decode_r2ur},
    {"REDUX", decode_redux},
    {"SHFL", decode_shfl},
    {"VOTE", decode_vote<false>},
    {"VOTEU", decode_vote<true>},
});

}  // namespace
}  // namespace exchanges

Forms warp_forms() {
    return exchanges::table;
}

}  // namespace miscue::simulator::sass
