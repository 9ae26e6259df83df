// Collectives of a warp.
#include <array>

#include "simulator/ptx/execute/machine.hpp"
#include "simulator/ptx/instructions/exchange_ops.hpp"
#include "simulator/ptx/instructions/table.hpp"

namespace miscue::simulator::ptx {
namespace {

const Op* run_active_mask(const Op& op, Machine& machine) {
    machine.set_uniform(machine.results(op)[0], machine.lanes());
    return &op + 1;
}

void decode_activemask(Decoder& decoder) {
    decoder.require_arguments(1);
    decoder.suffixes.require("b32");
    decoder.emit(run_active_mask, {decoder.result(0, word_type)}, {});
}

/// The mask that follows `count` other operands. Without `.sync`, which only targets before sm_70
/// allow, there is none and the active lanes take part.
Operand take_members(Decoder& decoder, std::size_t count, bool sync_is_optional = false) {
    if (decoder.suffixes.take("sync")) {
        decoder.require_arguments(count + 1);
        return decoder.source(count, word_type);
    }
    if (!sync_is_optional) throw NotModelled{};
    decoder.require_arguments(count);
    const Operand active = decoder.code.new_register(word_type);
    decoder.code.emit(run_active_mask, {active}, {});
    return active;
}

/// Says which lane each lane of a shuffle reads. Its sources are the selector and the bounds.
const Op* run_aim_shuffle(const Op& op, Machine& machine) {
    const std::span sources = machine.sources(op);
    Exchange& exchange = machine.warp().exchange;
    Words row;
    const LaneMask in_range =
        shuffle_sources(static_cast<Collective>(op.variant), machine.words(sources[0]),
                        machine.words(sources[1]), row);
    blend(exchange.extra[value_plane], row, machine.lanes());
    exchange.set_flag(machine.lanes(), in_range, false);
    if (!machine.checks()) return &op + 1;
    const LaneMask unsure =
        machine.lanes() & (lanes_with(machine.words(sources[0], undefined_plane), 0x1F) |
                           lanes_with(machine.words(sources[1], undefined_plane), 0x1F1F));
    exchange.set_flag(unsure, in_range, true);
    for (const unsigned lane : EachBit{unsure}) exchange.extra[undefined_plane][lane] = ~0U;
    return &op + 1;
}

void decode_shfl(Decoder& decoder) {
    const auto shuffle =
        decoder.suffixes.require_choice<Collective>({{"up", Collective::shuffle_up},
                                                     {"down", Collective::shuffle_down},
                                                     {"bfly", Collective::shuffle_butterfly},
                                                     {"idx", Collective::shuffle_index}});
    decoder.suffixes.require("b32");
    const Operand members = take_members(decoder, 4, true);
    const std::vector results = decoder.result_pair(0, word_type, predicate_type);
    emit_offer(decoder, decoder.source(1, word_type));
    decoder.emit(run_aim_shuffle, {}, {decoder.source(2, word_type), decoder.source(3, word_type)})
        .variant = static_cast<std::uint32_t>(shuffle);
    emit_meeting(decoder, shuffle, members);
    emit_collect(decoder, results);
}

/// For the forms `d, a, members`.
void emit_exchange(Decoder& decoder, Collective collective, const OperandType& offered,
                   const Operand& members, Operands results) {
    emit_offer(decoder, decoder.source(1, offered));
    emit_meeting(decoder, collective, members);
    emit_collect(decoder, results);
}

void decode_vote(Decoder& decoder) {
    const auto vote =
        decoder.suffixes.require_choice<Collective>({{"all", Collective::vote_all},
                                                     {"any", Collective::vote_any},
                                                     {"uni", Collective::vote_uniform},
                                                     {"ballot", Collective::ballot}});
    const bool is_ballot = vote == Collective::ballot;
    decoder.suffixes.require(is_ballot ? "b32" : "pred");
    const Operand members = take_members(decoder, 2, true);
    emit_exchange(decoder, vote, predicate_type, members,
                  {decoder.result(0, is_ballot ? word_type : predicate_type)});
}

void decode_match(Decoder& decoder) {
    const auto match = decoder.suffixes.require_choice<Collective>(
        {{"any", Collective::match_any}, {"all", Collective::match_all}});
    const auto type =
        decoder.suffixes.require_choice<OperandType>({{"b32", word_type}, {"b64", wide_type}});
    const Operand members = take_members(decoder, 2);
    emit_exchange(decoder, match, type, members,
                  match == Collective::match_all ? decoder.result_pair(0, word_type, predicate_type)
                                                 : std::vector{decoder.result(0, word_type)});
}

void decode_redux(Decoder& decoder) {
    using enum Collective;
    Suffixes& suffixes = decoder.suffixes;
    Collective reduction = add;
    if (suffixes.take("b32")) {
        reduction = suffixes.require_choice<Collective>(
            {{"and", bit_and}, {"or", bit_or}, {"xor", bit_xor}});
    } else {
        const bool is_signed = suffixes.require_choice<bool>({{"s32", true}, {"u32", false}});
        reduction =
            suffixes.require_choice<Collective>({{"add", add},
                                                 {"min", is_signed ? min_signed : min_unsigned},
                                                 {"max", is_signed ? max_signed : max_unsigned}});
    }
    const Operand members = take_members(decoder, 2);
    emit_exchange(decoder, reduction, word_type, members, {decoder.result(0, word_type)});
}

void decode_elect(Decoder& decoder) {
    const Operand members = take_members(decoder, 1);
    const std::vector results = decoder.result_pair(0, word_type, predicate_type);
    emit_meeting(decoder, Collective::elect, members);
    emit_collect(decoder, results);
}

constexpr auto warp_rows = std::to_array<MachineInstruction>({
    {"shfl", "reads a register of another lane", decode_shfl},
    {"vote", "combines or collects the lanes' predicates", decode_vote},
    {"match", "finds the lanes that hold the same value", decode_match},
    {"redux", "reduces an integer over the lanes", decode_redux},
    {"elect", "picks the lowest of the lanes", decode_elect},
    {"activemask", "gives the lanes that run together", decode_activemask},
});

}  // namespace

std::span<const MachineInstruction> warp_instructions() {
    return warp_rows;
}

}  // namespace miscue::simulator::ptx
