// Branches, calls and the end of a thread. A call keeps no state: the code saves its own address.
#include <array>

#include <fmt/core.h>

#include "simulator/core/services.hpp"
#include "simulator/sass/execute/machine.hpp"
#include "simulator/sass/instructions/forms.hpp"

namespace miscue::simulator::sass {
namespace control {
namespace {

std::uint32_t take_label(Decoder& decoder) {
    const std::optional<std::uint32_t> pc = decoder.find_label(decoder.next(Kind::label).name);
    if (!pc) throw NotModelled{"a label of another section"};
    return *pc;
}

/// Some have a second predicate, which must hold as well as the guard.
void take_condition(Decoder& decoder) {
    decoder.next_is_predicate() ? decoder.predicate_source() : decoder.add_source(truth::always);
}

LaneMask condition_of(Machine& machine, const Step& step) {
    return machine.active() & machine.holds(step.sources[0]);
}

const Step* run_branch(Machine& machine, const Step& step) {
    return machine.branch(step, condition_of(machine, step), step.detail<std::uint32_t>());
}

struct ConvergenceTest {
    std::uint32_t pc = 0;
    LaneMask flip = 0;
    bool if_converged = false;
};

/// Asks whether the lanes that a mask names, and no others, are all here and pass the guard. All
/// lanes here then go one way.
const Step* run_convergence_branch(Machine& machine, const Step& step) {
    const auto test = step.detail<ConvergenceTest>();
    const LaneMask lanes = machine.active();
    const LaneMask passing = condition_of(machine, step) & machine.holds(step.sources[1]);
    const LaneMask named = machine.read(step.sources[2])[first_lane(machine.active())] ^ test.flip;
    const bool is_converged = passing == lanes && (named & machine.warp().live()) == lanes;
    return machine.branch(step, is_converged == test.if_converged ? lanes : 0, test.pc);
}

void decode_bra(Decoder& decoder) {
    take_condition(decoder);
    const auto if_converged = decoder.take<bool>({{"CONV", true}, {"DIV", false}});
    if (!if_converged) {
        decoder.take("U");  // A hint that all lanes agree.
        return decoder.emit(run_branch, take_label(decoder));
    }
    decoder.guard_source();
    ConvergenceTest test{0, all_lanes, *if_converged};
    if (decoder.next_is(Kind::uniform)) {
        test.flip = decoder.signed_source(1, true).flip;
    } else {
        decoder.add_source(row::zero);
    }
    test.pc = take_label(decoder);
    decoder.emit(run_convergence_branch, test);
}

/// Arguments lie in the registers from `R4` on, each aligned to its size, and so does the result.
/// Gives the address to return to.
std::uint64_t call_service(Machine& machine, const Step& step, std::string_view name,
                           unsigned lane) {
    constexpr Row first_argument = 4;
    constexpr Row return_address = 20;
    const Service* service = find_service(name);
    if (service == nullptr) {
        machine.warp().unsupported(lane, step.pc, "the external function " + in_backticks(name));
    }
    std::array<std::uint64_t, most_service_arguments> arguments{};
    for (unsigned index = 0; index < service->argument_count; ++index) {
        const auto low = static_cast<Row>(first_argument + 2 * index);
        const bool is_line_number = name == "__assertfail" && index == 2;
        arguments[index] = machine.read_wide(low, is_line_number ? row::zero : low + 1, lane);
    }
    const std::uint64_t result =
        service->call({machine.warp(), *machine.active_path().frame, lane, step.pc},
                      std::span(arguments).first(service->argument_count));
    for (unsigned word = 0; word < 2; ++word) {
        machine.state().rows[first_argument + word][lane] =
            static_cast<std::uint32_t>(result >> 32 * word);
    }
    machine.notes.freedoms.order |= name == "malloc";
    return machine.read_wide(return_address, return_address + 1, lane);
}

/// Goes to the sum of a pair of registers and the detail.
const Step* run_jump(Machine& machine, const Step& step) {
    const LaneMask going = condition_of(machine, step);
    if (going == 0) return &step + 1;
    const Words& low = machine.read(step.sources[1]);
    const Words& high = machine.read(step.sources[2]);
    const auto address_of = [&](unsigned lane) {
        return (std::uint64_t{high[lane]} << 32 | low[lane]) + step.detail<std::uint64_t>();
    };
    const unsigned leader = first_lane(going);
    const LaneMask alike = lanes_equal(low, low[leader]) & lanes_equal(high, high[leader]);
    if (const auto pc = machine.program.pc_at(address_of(leader)); pc && (going & ~alike) == 0) {
        return machine.branch(step, going, *pc);
    }
    Words pcs;
    pcs.fill(step.pc + 1);
    for (const unsigned lane : EachBit{going}) {
        std::uint64_t address = address_of(lane);
        if (const auto name = machine.program.external_at(address)) {
            address = call_service(machine, step, *name, lane);
        }
        const std::optional<std::uint32_t> pc = machine.program.pc_at(address);
        if (!pc) {
            machine.warp().fault(lane, step.pc, cause::invalid_jump,
                                 fmt::format("goes to {:#x}, where there is no code", address));
        }
        pcs[lane] = *pc;
    }
    return machine.scatter(step, pcs);
}

/// The address of a label, or of a symbol that the loader would fill in.
std::uint64_t take_code_address(Decoder& decoder, bool is_absolute) {
    if (!is_absolute) return Program::address_of(take_label(decoder));
    if (decoder.left() == 0) return 0;
    if (decoder.next_is(Kind::integer)) return decoder.next(Kind::integer).value;
    decoder.next(Kind::label);
    const Relocation entry = decoder.relocation();
    const std::optional<std::uint64_t> address = decoder.program.code_address(entry.symbol);
    if (!address) decoder.refuse_operand();
    return *address + entry.addend;
}

void decode_transfer(Decoder& decoder) {
    const bool is_absolute = decoder.expect<bool>({{"ABS", true}, {"REL", false}});
    take_condition(decoder);
    if (decoder.next_is(Kind::general) || decoder.next_is(Kind::uniform)) {
        decoder.source(2);
    } else {
        decoder.add_source(row::zero);
        decoder.add_source(row::zero);
    }
    const std::uint64_t address = take_code_address(decoder, is_absolute);
    decoder.emit(run_jump, address);
}

void decode_call(Decoder& decoder) {
    decoder.expect("NOINC");
    decode_transfer(decoder);
}

void decode_ret(Decoder& decoder) {
    decoder.expect("NODEC");
    decode_transfer(decoder);
}

void decode_brx(Decoder& decoder) {
    take_condition(decoder);
    decoder.source(2);
    const std::int64_t offset = decoder.left() == 0 ? 0 : decoder.next(Kind::integer).value;
    decoder.emit(run_jump, Program::address_of(decoder.pc() + 1) + offset);
}

const Step* run_own_address(Machine& machine, const Step& step) {
    const auto address = step.detail<std::uint64_t>();
    machine.broadcast(step.results[0], static_cast<std::uint32_t>(address));
    machine.broadcast(step.results[1], static_cast<std::uint32_t>(address >> 32));
    return &step + 1;
}

void decode_lepc(Decoder& decoder) {
    decoder.result(2);
    const std::uint32_t pc = decoder.left() == 0 ? decoder.pc() : take_label(decoder);
    decoder.emit(run_own_address, Program::address_of(pc));
}

const Step* run_exit(Machine& machine, const Step& step) {
    return machine.exit(step, condition_of(machine, step));
}

void decode_exit(Decoder& decoder) {
    take_condition(decoder);
    decoder.emit(run_exit);
}

const Step* run_trap(Machine& machine, const Step& step) {
    machine.warp().fault(first_lane(machine.active()), step.pc, cause::trap, "traps");
}

void decode_bpt(Decoder& decoder) {
    decoder.expect("TRAP");
    if (decoder.integer() != 1) decoder.refuse_operand();
    decoder.emit(run_trap);
}

constexpr auto table = std::to_array<Form>({
    {"BPT", decode_bpt},
    {"BRA", decode_bra},
    {"BRX", decode_brx},
    {"BRXU", decode_brx},
    {"CALL", decode_call},
    {"EXIT", decode_exit},
    {"LEPC", decode_lepc, true},
    {"RET", decode_ret},
});

}  // namespace
}  // namespace control

Forms control_forms() {
    return control::table;
}

}  // namespace miscue::simulator::sass
