// Where lanes and warps wait for each other.
#include <array>

#include <fmt/core.h>

#include "simulator/core/block.hpp"
#include "simulator/sass/execute/machine.hpp"
#include "simulator/sass/instructions/forms.hpp"

namespace miscue::simulator::sass {
namespace waiting {
namespace {

unsigned take_barrier(Decoder& decoder) {
    return decoder.next(Kind::barrier).number;
}

const Step* run_bssy(Machine& machine, const Step& step) {
    machine.state().convergence.call_meeting(machine.warp(), step.detail<unsigned>(),
                                             machine.active());
    return &step + 1;
}

void decode_bssy(Decoder& decoder) {
    const unsigned barrier = take_barrier(decoder);
    decoder.next(Kind::label);  // Lanes go on behind the `BSYNC`, wherever this points.
    decoder.emit(run_bssy, barrier);
}

const Step* run_bsync(Machine& machine, const Step& step) {
    WarpState& state = machine.state();
    state.may_yield &= ~machine.active();
    return state.convergence.arrive(machine.warp(), step.detail<unsigned>(), machine.active(),
                                    step.pc)
               ? &step + 1
               : machine.pause(step);
}

void decode_bsync(Decoder& decoder) {
    decoder.emit(run_bsync, take_barrier(decoder));
}

const Step* run_break(Machine& machine, const Step& step) {
    machine.state().convergence.leave(step.detail<unsigned>(),
                                      machine.active() & machine.holds(step.sources[0]));
    return &step + 1;
}

void decode_break(Decoder& decoder) {
    decoder.next_is_predicate() ? decoder.predicate_source() : decoder.add_source(truth::always);
    decoder.emit(run_break, take_barrier(decoder));
}

const Step* run_save_barrier(Machine& machine, const Step& step) {
    Convergence& convergence = machine.state().convergence;
    const auto barrier = step.detail<unsigned>();
    if (step.results[0] == row::discarded) convergence.leave(barrier, machine.active());
    machine.write(step.results[0], convergence.tokens(barrier));
    blend(convergence.tokens(barrier), Words{}, machine.active());
    return &step + 1;
}

const Step* run_restore_barrier(Machine& machine, const Step& step) {
    Convergence& convergence = machine.state().convergence;
    convergence.leave(step.detail<unsigned>(), machine.active());
    blend(convergence.tokens(step.detail<unsigned>()), machine.read(step.sources[0]),
          machine.active());
    return &step + 1;
}

void decode_bmov(Decoder& decoder) {
    decoder.expect("32");
    if (decoder.take("CLEAR")) {
        decoder.result();
        return decoder.emit(run_save_barrier, take_barrier(decoder));
    }
    const unsigned barrier = take_barrier(decoder);
    decoder.source();
    decoder.emit(run_restore_barrier, barrier);
}

/// Whether the active lanes all name each other, and nobody else who is alive.
bool is_whole(Machine& machine, const Words& masks) {
    const LaneMask named = masks[first_lane(machine.active())];
    return (named & machine.warp().live()) == machine.active() &&
           (machine.active() & ~lanes_equal(masks, named)) == 0;
}

const Step* run_warpsync(Machine& machine, const Step& step) {
    const Words& masks = machine.read(step.sources[0]);
    if (is_whole(machine, masks)) return &step + 1;
    machine.warp().meet(Collective::sync, machine.active(), masks, step.pc);
    return machine.pause(step);
}

const Step* run_exclusive_warpsync(Machine& machine, const Step& step) {
    const Words& masks = machine.read(step.sources[0]);
    return is_whole(machine, masks) ? &step + 1 : machine.gather(step, masks, false);
}

/// The lanes may come from different places. They run the code behind one of those together, up to
/// `ENDCOLLECTIVE`, and then each goes to the label that it named.
const Step* run_collective(Machine& machine, const Step& step) {
    Words ends;
    fill(ends, step.detail<std::uint32_t>());
    blend(machine.state().collective_ends, ends, machine.active());
    const Words& masks = machine.read(step.sources[0]);
    return is_whole(machine, masks) ? &step + 1 : machine.gather(step, masks, true);
}

void decode_warpsync(Decoder& decoder) {
    decoder.take("ALL") ? decoder.add_source(decoder.literal(all_lanes)) : decoder.source();
    if (!decoder.take("COLLECTIVE")) {
        return decoder.emit(decoder.take("EXCLUSIVE") ? run_exclusive_warpsync : run_warpsync);
    }
    const std::optional<std::uint32_t> end = decoder.find_label(decoder.next(Kind::label).name);
    if (!end) decoder.refuse_operand();
    decoder.emit(run_collective, *end);
}

const Step* run_end_collective(Machine& machine, const Step& step) {
    return machine.scatter(step, machine.state().collective_ends);
}

void decode_endcollective(Decoder& decoder) {
    decoder.emit(run_end_collective);
}

struct Arrival {
    BarrierMode mode = BarrierMode::sync;
    unsigned count_shift = 0;
};

const Step* run_barrier(Machine& machine, const Step& step) {
    Warp& warp = machine.warp();
    const auto [mode, count_shift] = step.detail<Arrival>();
    const unsigned lane = first_lane(machine.active());
    const std::uint32_t number = machine.read(step.sources[0])[lane] % barriers_per_block;
    const LaneMask votes = machine.holds(step.sources[2]);
    if (mode > BarrierMode::arrive) {
        for (const unsigned voter : EachBit{machine.active()}) {
            warp.exchange.value[value_plane][voter] = has_lane(votes, voter) ? 1 : 0;
        }
    }
    warp.block.barriers[number].arrive(warp, machine.active(), mode,
                                       machine.read(step.sources[1])[lane] >> count_shift, step.pc,
                                       false);
    return machine.pause(step);
}

void decode_bar(Decoder& decoder) {
    decoder.take("DEFER_BLOCKING");  // The warp stops at its next instruction, not at this one.
    const auto mode = decoder.take("RED")
                          ? decoder.expect<BarrierMode>({{"POPC", BarrierMode::count},
                                                         {"AND", BarrierMode::all},
                                                         {"OR", BarrierMode::any}})
                          : decoder.expect<BarrierMode>(
                                {{"SYNC", BarrierMode::sync}, {"ARV", BarrierMode::arrive}});
    const bool number_varies = decoder.next_is(Kind::general);
    decoder.source();
    // If both vary, one register holds them, with the count in its upper half.
    const unsigned count_shift = number_varies && decoder.next_is(Kind::general) ? 16 : 0;
    decoder.left() == 0 || decoder.next_is_predicate() ? decoder.add_source(row::zero)
                                                       : decoder.source();
    mode > BarrierMode::arrive ? decoder.predicate_source() : decoder.add_source(truth::always);
    decoder.emit(run_barrier, Arrival{mode, count_shift});
}

const Step* run_barrier_result(Machine& machine, const Step& step) {
    const Exchange& exchange = machine.warp().exchange;
    machine.write(step.results[0], exchange.result[value_plane]);
    machine.set(step.results[1], exchange.flag[value_plane]);
    return &step + 1;
}

void decode_b2r(Decoder& decoder) {
    decoder.expect("RESULT");
    decoder.result();
    decoder.optional_predicate_result();
    decoder.emit(run_barrier_result);
}

const Step* run_yield(Machine& machine, const Step& step) {
    machine.state().may_yield |= machine.active();
    return &step + 1;
}

void decode_yield(Decoder& decoder) {
    decoder.emit(run_yield);
}

const Step* run_sleep(Machine& machine, const Step& step) {
    machine.warp().device.time_slept += machine.read(step.sources[0])[first_lane(machine.active())];
    machine.warp().note_poll(step.pc);
    return run_yield(machine, step);
}

void decode_nanosleep(Decoder& decoder) {
    decoder.take("WARP");
    decoder.source();
    decoder.emit(run_sleep);
}

constexpr auto table = std::to_array<Form>({
    {"B2R", decode_b2r},
    {"BAR", decode_bar},
    {"BMOV", decode_bmov},
    {"BREAK", decode_break},
    {"BSSY", decode_bssy},
    {"BSYNC", decode_bsync},
    {"ENDCOLLECTIVE", decode_endcollective},
    {"NANOSLEEP", decode_nanosleep},
    {"WARPSYNC", decode_warpsync},
    {"YIELD", decode_yield},
});

}  // namespace
}  // namespace waiting

Forms sync_forms() {
    return waiting::table;
}

}  // namespace miscue::simulator::sass
