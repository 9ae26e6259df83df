#include "simulator/ptx/instructions/exchange_ops.hpp"

#include "simulator/ptx/execute/machine.hpp"

namespace miscue::simulator::ptx {
namespace {

const Op* run_offer(const Op& op, Machine& machine) {
    const Operand& value = machine.sources(op)[0];
    Exchange& exchange = machine.warp().exchange;
    for (unsigned plane = 0; plane < machine.planes(); ++plane) {
        Words low;
        Words high{};
        if (value.row == Row::predicate) {
            const LaneMask holds = machine.mask(value, plane);
            for (unsigned lane = 0; lane < warp_size; ++lane)
                low[lane] = (holds & lane_bit[lane]) != 0 ? 1 : 0;
        } else if (value.row == Row::word) {
            copy(low, machine.words(value, plane));
        } else {
            split(low, machine.wides(value, plane), 0);
            split(high, machine.wides(value, plane), 1);
        }
        blend(exchange.value[plane], low, machine.lanes());
        blend(exchange.extra[plane], high, machine.lanes());
    }
    return &op + 1;
}

const Op* run_meeting(const Op& op, Machine& machine) {
    machine.account(op);
    const Operand& members = machine.sources(op)[0];
    machine.use(op, members, "a mask of lanes");
    machine.warp().meet(static_cast<Collective>(op.variant), machine.lanes(),
                        machine.words(members), op.site);
    return machine.resume(op);
}

const Op* run_collect(const Op& op, Machine& machine) {
    const Exchange& exchange = machine.warp().exchange;
    for (const Operand& result : machine.results(op)) {
        for (unsigned plane = 0; plane < machine.planes(); ++plane) {
            if (result.row == Row::predicate) {
                machine.mask(result, plane) = exchange.flag[plane];
            } else {
                copy(machine.words(result, plane), exchange.result[plane]);
            }
        }
    }
    return &op + 1;
}

}  // namespace

void emit_offer(Decoder& decoder, const Operand& value) {
    decoder.emit(run_offer, {}, {value});
}

void emit_meeting(Decoder& decoder, Collective collective, const Operand& members) {
    decoder.emit_pause(run_meeting, {members}).variant = static_cast<std::uint32_t>(collective);
}

void emit_collect(Decoder& decoder, Operands results) {
    decoder.emit(run_collect, results, {});
}

}  // namespace miscue::simulator::ptx
