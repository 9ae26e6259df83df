#include "simulator/sass/execute/basic_steps.hpp"

#include <fmt/core.h>

#include "simulator/sass/execute/lanewise.hpp"

namespace miscue::simulator::sass {
namespace {

/// ptxas reads constants ahead of the test that guards them, and a GPU lets it. So what lies beyond
/// a bank is no fault until it matters.
U64 constant_at(Machine& machine, const Step& step, const ConstantRead& read, U32 offset,
                unsigned lane) {
    const Environment& environment = machine.environment;
    if (offset % read.size != 0) {
        machine.warp().fault(
            lane, step.pc, cause::misaligned,
            fmt::format("reads {} bytes at constant address {:#x}", read.size, offset));
    }
    if (read.bank == 0 && !environment.is_known_in_bank_0(offset, read.size)) {
        machine.notes.unknown_constant = offset;
        return machine.settings.garbage * U64{0x1'0000'0001} & low_bits<U64>(8 * read.size);
    }
    const Bytes& bank = environment.bank(read.bank);
    U64 value = 0;
    if (U64{offset} + read.size > bank.size()) {
        value = machine.invent("a constant beyond its bank") * U64{0x1'0000'0001};
    }
    if (offset < bank.size()) {
        std::memcpy(&value, &bank[offset], std::min<std::size_t>(read.size, bank.size() - offset));
    }
    const U64 sign = read.is_signed ? U64{1} << (8 * read.size - 1) : 0;
    return ((value & low_bits<U64>(8 * read.size)) ^ sign) - sign;
}

U32 decorated(U32 a, U32 low_word, Decoration how) {
    const U32 picked = (a >> how.low_from & 0xFFFF) | a >> how.high_from << 16;
    const U32 size = (a | (low_word != 0 ? 1 : 0)) & how.magnitude;
    return size > how.infinity ? a : (picked & how.keep) ^ how.flip;
}

}  // namespace

const Step* run_unmodelled(Machine& machine, const Step& step) {
    machine.warp().unsupported(first_lane(machine.active()), step.pc,
                               machine.code().refusals[step.detail<std::size_t>()]);
}

const Step* run_unestablished(Machine& machine, const Step& step) {
    if (machine.settings.trusts_model) return &step + 1;
    throw Stop{Ending::unsupported,
               {},
               fmt::format("the form `{}` is not established on hardware; reached by {}",
                           machine.code().refusals[step.detail<std::size_t>()],
                           machine.warp().describe(first_lane(machine.active()), step.pc))};
}

const Step* run_off_the_end(Machine& machine, const Step& step) {
    machine.warp().fault(first_lane(machine.active()), step.pc, cause::invalid_jump,
                         "runs off the end of its function");
}

const Step* run_constant_read(Machine& machine, const Step& step) {
    const auto read = step.detail<ConstantRead>();
    const Words& indices = machine.read(step.sources[0]);
    const unsigned leader = first_lane(machine.active());
    if (step.sources[0] == row::zero ||
        (machine.active() & ~lanes_equal(indices, indices[leader])) == 0) {
        const U64 value = constant_at(machine, step, read, indices[leader] + read.offset, leader);
        machine.broadcast(step.results[0], static_cast<U32>(value));
        if (read.size == 8) machine.broadcast(step.results[1], static_cast<U32>(value >> 32));
        return &step + 1;
    }
    lanewise::Output<U64> values{};
    for (const unsigned lane : EachBit{machine.active()}) {
        values.set(lane, constant_at(machine, step, read, indices[lane] + read.offset, lane));
    }
    machine.write(step.results[0], values.low.row);
    if (read.size == 8) machine.write(step.results[1], values.high.row);
    return &step + 1;
}

const Step* run_symbol_word(Machine& machine, const Step& step) {
    const auto word = step.detail<SymbolWord>();
    U64 address = machine.environment.address_of(word.symbol);
    address -= window_of(space_of(address));
    machine.broadcast(step.results[0], static_cast<U32>((address + word.addend) >> word.shift));
    return &step + 1;
}

Handler decorating_handler() {
    return vectorised<decorated>();
}

}  // namespace miscue::simulator::sass
