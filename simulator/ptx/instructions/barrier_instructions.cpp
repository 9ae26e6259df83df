// Barriers of a block.
#include <array>

#include "simulator/core/block.hpp"
#include "simulator/ptx/execute/machine.hpp"
#include "simulator/ptx/instructions/exchange_ops.hpp"
#include "simulator/ptx/instructions/table.hpp"

namespace miscue::simulator::ptx {
namespace {

/// Its sources are the barrier's number and the count of threads. `detail` is 1 if it is aligned.
const Op* run_barrier(const Op& op, Machine& machine) {
    machine.account(op);
    const std::span sources = machine.sources(op);
    for (const Operand& source : sources) machine.use(op, source, "an operand of a barrier");
    const Words& numbers = machine.words(sources[0]);
    const Words& counts = machine.words(sources[1]);
    Warp& warp = machine.warp();
    for (LaneMask left = machine.lanes(); left != 0;) {
        const unsigned lane = first_lane(left);
        const LaneMask group =
            left & lanes_equal(numbers, numbers[lane]) & lanes_equal(counts, counts[lane]);
        left &= ~group;
        if (numbers[lane] >= barriers_per_block) {
            warp.fault(lane, op.site, cause::barrier,
                       "names barrier " + std::to_string(numbers[lane]) + ", which does not exist");
        }
        warp.block.barriers[numbers[lane]].arrive(warp, group, static_cast<BarrierMode>(op.variant),
                                                  counts[lane], op.site, op.detail != 0);
    }
    return machine.resume(op);
}

BarrierMode take_barrier_mode(Suffixes& suffixes) {
    if (!suffixes.take("red")) {
        return suffixes.require_choice<BarrierMode>(
            {{"sync", BarrierMode::sync}, {"arrive", BarrierMode::arrive}});
    }
    const auto mode = suffixes.require_choice<BarrierMode>(
        {{"popc", BarrierMode::count}, {"and", BarrierMode::all}, {"or", BarrierMode::any}});
    suffixes.require(mode == BarrierMode::count ? "u32" : "pred");
    return mode;
}

void decode_block_barrier(Decoder& decoder, bool always_aligned) {
    decoder.suffixes.take("cta");
    const bool aligned = decoder.suffixes.take("aligned") || always_aligned;
    const BarrierMode mode = take_barrier_mode(decoder.suffixes);
    const bool reduces = mode >= BarrierMode::count;
    const std::size_t number = reduces ? 1 : 0;
    const std::size_t uncounted = reduces ? 3 : 1;
    const bool counted = mode == BarrierMode::arrive || decoder.arguments().size() > uncounted;
    decoder.require_arguments(counted ? uncounted + 1 : uncounted);
    if (counted) decoder.linkage.program.image.orders_selectively = true;

    std::optional<Operand> result;
    if (reduces) {
        result = decoder.result(0, mode == BarrierMode::count ? word_type : predicate_type);
        emit_offer(decoder, decoder.source(decoder.arguments().size() - 1, predicate_type));
    }
    const Operand count = counted ? decoder.source(number + 1, word_type)
                                  : decoder.linkage.constants.uniform(word_type, 0);
    Op& op = decoder.emit_pause(run_barrier, {decoder.source(number, word_type), count});
    op.variant = static_cast<std::uint32_t>(mode);
    op.detail = aligned ? 1 : 0;
    if (result) emit_collect(decoder, {*result});
}

void decode_barrier(Decoder& decoder) {
    decode_block_barrier(decoder, false);
}

void decode_bar(Decoder& decoder) {
    if (!decoder.suffixes.take("warp")) return decode_block_barrier(decoder, true);
    decoder.suffixes.require("sync");
    decoder.require_arguments(1);
    emit_meeting(decoder, Collective::sync, decoder.source(0, word_type));
}

constexpr auto barrier_rows = std::to_array<MachineInstruction>({
    {"barrier", "waits at, arrives at or reduces over one of a block's 16 barriers",
     decode_barrier},
    {"bar", "the same; `bar.warp.sync` waits for lanes of the warp", decode_bar},
});

}  // namespace

std::span<const MachineInstruction> barrier_instructions() {
    return barrier_rows;
}

}  // namespace miscue::simulator::ptx
