// Branches, and the ways in which a thread stops.
#include <array>

#include "simulator/ptx/execute/basic_ops.hpp"
#include "simulator/ptx/instructions/table.hpp"

namespace miscue::simulator::ptx {
namespace {

void decode_bra(Decoder& decoder) {
    decoder.suffixes.take("uni");
    decoder.require_arguments(1);
    decoder.emit_transfer(run_jump, {}, std::array{decoder.label(decoder.term(0))});
}

const Op* run_indexed_branch(const Op& op, Machine& machine) {
    machine.account(op);
    const Operand& source = machine.sources(op)[0];
    machine.use(op, source, "the index of a branch");
    const Words& indices = machine.words(source);
    for (LaneMask left = machine.lanes(); left != 0;) {
        const std::uint32_t index = indices[first_lane(left)];
        if (index >= op.variant) {
            machine.warp().fault(first_lane(left), op.site, cause::invalid_jump,
                                 "branches past the end of its table");
        }
        const LaneMask group = left & lanes_equal(indices, index);
        machine.send(op, machine.target(op, index), group);
        left &= ~group;
    }
    return nullptr;
}

void decode_brx(Decoder& decoder) {
    decoder.suffixes.require("idx");
    decoder.suffixes.take("uni");
    decoder.require_arguments(2);
    const Term& table = decoder.term(1);
    if (table.kind != Term::Kind::label) throw NotModelled{"an operand"};
    std::vector<std::uint32_t> labels;
    for (const Term& target :
         decoder.function.terms_of(decoder.function.labels[table.index].targets)) {
        labels.push_back(decoder.label(target));
    }
    decoder.emit_transfer(run_indexed_branch, {decoder.source(0, word_type)}, labels).variant =
        static_cast<std::uint32_t>(labels.size());
}

const Op* run_exit(const Op& op, Machine& machine) {
    machine.account(op);
    machine.warp().check_time(machine.lanes(), op.site);
    machine.warp().exit(machine.path());
    return nullptr;
}

const Op* run_trap(const Op& op, Machine& machine) {
    machine.warp().fault(first_lane(machine.lanes()), op.site, cause::trap, "traps");
}

template <Handler handler>
void decode_final(Decoder& decoder) {
    decoder.require_arguments(0);
    decoder.emit_transfer(handler, {});
}

/// The frame's `return_pc` follows the op that called it.
const Op* run_return(const Op& op, Machine& machine) {
    machine.account(op);
    const Program& program = machine.program();
    Frame& frame = *machine.path().frame;
    Warp& warp = machine.warp();
    const CallSite& call = program.calls[program.ops[frame.return_pc - 1].variant];
    for (std::size_t index = 0; index < call.results.size(); ++index) {
        const Extent& to = call.results[index];
        const Extent& from = program.routines[op.variant].results[index];
        warp.stack.copy(frame.caller->base + to.offset, frame.base + from.offset,
                        std::min(to.size, from.size), machine.lanes());
    }
    warp.paths.add({frame.caller, frame.return_pc, machine.lanes()});
    warp.stack.leave(frame, machine.lanes());
    return nullptr;
}

void decode_ret(Decoder& decoder) {
    decoder.suffixes.take("uni");
    decoder.require_arguments(0);
    decoder.emit_transfer(decoder.function.is_kernel ? run_exit : run_return, {}).variant =
        decoder.routine;
}

const Op* run_sleep(const Op& op, Machine& machine) {
    constexpr std::uint32_t longest_sleep = 1'000'000;
    const Words& durations = machine.words(machine.sources(op)[0]);
    machine.warp().device.time_slept +=
        std::min(durations[first_lane(machine.lanes())], longest_sleep);
    machine.warp().note_poll(op.site);
    return &op + 1;
}

void decode_nanosleep(Decoder& decoder) {
    decoder.suffixes.require("u32");
    decoder.require_arguments(1);
    decoder.emit(run_sleep, {}, {decoder.source(0, word_type)});
}

void decode_griddepcontrol(Decoder& decoder) {
    decoder.require_arguments(0);
    if (!decoder.suffixes.take_any({"launch_dependents", "wait"})) throw NotModelled{};
}

void decode_pmevent(Decoder& decoder) {
    const std::uint64_t highest = decoder.suffixes.take("mask") ? 0xFFFF : 15;
    decoder.require_arguments(1);
    if (decoder.integer(0) > highest) throw NotModelled{};
}

constexpr auto control_rows = std::to_array<MachineInstruction>({
    {"bra", "branches to a label", decode_bra},
    {"brx", "branches through a table of labels", decode_brx},
    {"ret", "returns from a function, or ends the thread in a kernel", decode_ret},
    {"exit", "ends the thread", decode_final<run_exit>},
    {"trap", "ends the launch with a fault", decode_final<run_trap>},
    {"brkpt", "the same, as no debugger is attached", decode_final<run_trap>},
    {"nanosleep", "moves the clocks on, and lets other threads run", decode_nanosleep},
    {"griddepcontrol", "no effect, as launches never overlap", decode_griddepcontrol},
    {"pmevent", "no effect, as no profiler is attached", decode_pmevent},
});

}  // namespace

std::span<const MachineInstruction> control_instructions() {
    return control_rows;
}

}  // namespace miscue::simulator::ptx
