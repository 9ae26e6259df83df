// Asynchronous copies, and the barriers in shared memory behind `cuda::barrier`. Those are built
// from strong loads and stores, which gives them their checks and their ordering.
#include <array>
#include <utility>

#include "simulator/core/memory.hpp"
#include "simulator/ptx/execute/basic_ops.hpp"
#include "simulator/ptx/instructions/qualifiers.hpp"
#include "simulator/ptx/instructions/table.hpp"

namespace miscue::simulator::ptx {
namespace {

// The object is opaque. Here its low word is the arrivals still pending, and its high word the
// arrivals expected in each phase, doubled, plus the parity of the phase.

constexpr std::uint32_t most_arrivals = (1 << 20) - 1;

void load_barrier(const Op& op, const Machine& machine, const Addresses& addresses, LaneMask lanes,
                  Order order, Payload& state) {
    Access access = op.access;
    access.order = order;
    load(machine.warp(), {machine.path().frame, 0, lanes}, access, addresses, state);
    if (!machine.checks()) return;
    machine.warp().require_defined(lanes & lanes_with(state[undefined_plane][1]), op.site,
                                   "a barrier");
}

const Op* run_mbarrier_init(const Op& op, Machine& machine) {
    const Operand& count = machine.sources(op)[0];
    machine.use(op, count, "a count of arrivals");
    Payload state{};
    state[value_plane][0] = machine.words(count);
    for (const unsigned lane : EachBit{machine.lanes()}) {
        state[value_plane][1][lane] = 2 * state[value_plane][0][lane];
    }
    store(machine.warp(), machine.path(), op.access, addresses_of(op, machine), state);
    return &op + 1;
}

/// Gives the state before the arrival. `variant` says whether the threads drop out.
const Op* run_mbarrier_arrive(const Op& op, Machine& machine) {
    const Operand& counts = machine.sources(op)[0];
    machine.use(op, counts, "a count of arrivals");
    const Addresses addresses = addresses_of(op, machine);
    Payload before{};
    for (const unsigned lane : EachBit{machine.lanes()}) {
        Payload state;
        load_barrier(op, machine, addresses, lane_bit[lane], Order::relaxed, state);
        std::uint32_t& pending = state[value_plane][0][lane];
        std::uint32_t& expected_and_phase = state[value_plane][1][lane];
        before[value_plane][0][lane] = pending;
        before[value_plane][1][lane] = expected_and_phase;
        const std::uint32_t count = machine.words(counts)[lane];
        if (count > pending || pending > most_arrivals) {
            machine.warp().fault(lane, op.site, cause::barrier,
                                 "arrives more often than its barrier expects");
        }
        pending -= count;
        if (op.variant != 0) expected_and_phase -= 2 * count;
        if (pending == 0 && count != 0) {
            expected_and_phase ^= 1;
            pending = expected_and_phase / 2;
        }
        store(machine.warp(), {machine.path().frame, 0, lane_bit[lane]}, op.access, addresses,
              state);
    }
    unpack(machine, before, machine.results(op));
    return &op + 1;
}

/// Its first source has the parity of the phase to wait for.
const Op* run_mbarrier_test(const Op& op, Machine& machine) {
    const Operand& parity = machine.sources(op)[0];
    machine.use(op, parity, "the phase of a barrier");
    const Addresses addresses = addresses_of(op, machine);
    Payload state;
    load_barrier(op, machine, addresses, machine.lanes(), Order::relaxed, state);
    const LaneMask done = machine.lanes() & (lanes_with(state[value_plane][1], 1) ^
                                             lanes_with(machine.words(parity), 1));
    if (done != 0) load_barrier(op, machine, addresses, done, op.access.order, state);
    machine.mask(machine.results(op)[0]) = done;
    machine.mark_defined(machine.results(op)[0]);
    return &op + 1;
}

Access take_mbarrier_access(Suffixes& suffixes, Order usual_order) {
    suffixes.require("b64");
    return {.space = take_space(suffixes),
            .order = take_order(suffixes).value_or(usual_order),
            .scope = take_scope(suffixes).value_or(Scope::block),
            .size = 8};
}

void decode_mbarrier_arrive(Decoder& decoder, bool drops) {
    const Access access = take_mbarrier_access(decoder.suffixes, Order::release);
    decoder.suffixes.take("noComplete");
    const bool counted = decoder.arguments().size() > 2;
    decoder.require_arguments(counted ? 3 : 2);
    const Operand count =
        counted ? decoder.source(2, word_type) : decoder.linkage.constants.uniform(word_type, 1);
    emit_access(decoder, run_mbarrier_arrive, access, decoder.address(1, access.space),
                {decoder.result(0, wide_type)}, {count})
        .variant = drops ? 1 : 0;
}

void decode_mbarrier_test(Decoder& decoder, bool may_sleep) {
    const Access access = take_mbarrier_access(decoder.suffixes, Order::acquire);
    // A fourth operand only says how long `try_wait` may sleep.
    decoder.require_arguments(may_sleep && decoder.arguments().size() > 3 ? 4 : 3);
    Operand parity;
    if (decoder.suffixes.take("parity")) {
        parity = decoder.source(2, word_type);
    } else {
        const Operand state = decoder.source(2, wide_type);
        parity = decoder.code.new_register(word_type);
        decoder.emit(run_repack, {decoder.code.new_register(word_type), parity}, {state});
    }
    emit_access(decoder, run_mbarrier_test, access, decoder.address(1, access.space),
                {decoder.result(0, predicate_type)}, {parity});
}

void decode_mbarrier(Decoder& decoder) {
    Suffixes& suffixes = decoder.suffixes;
    if (const bool drops = suffixes.take("arrive_drop"); drops || suffixes.take("arrive")) {
        return decode_mbarrier_arrive(decoder, drops);
    }
    if (const bool may_sleep = suffixes.take("try_wait"); may_sleep || suffixes.take("test_wait")) {
        return decode_mbarrier_test(decoder, may_sleep);
    }
    // An invalidated barrier expects no arrival, so that any is a fault.
    const bool initialises = suffixes.require_choice<bool>({{"init", true}, {"inval", false}});
    const Access access = take_mbarrier_access(suffixes, Order::relaxed);
    decoder.require_arguments(initialises ? 2 : 1);
    const Operand count = initialises ? decoder.source(1, word_type)
                                      : decoder.linkage.constants.uniform(word_type, 0);
    emit_access(decoder, run_mbarrier_init, access, decoder.address(0, access.space), {}, {count});
}

/// Its sources are how many bytes to read, the address to read, and the address to write.
const Op* run_start_copy(const Op& op, Machine& machine) {
    const std::span sources = machine.sources(op);
    machine.use(op, sources[0], "the size of a copy");
    machine.use(op, sources[1], "an address");
    Warp& warp = machine.warp();
    const Words& sizes = machine.words(sources[0]);
    Payload data{};
    for (Path left = machine.path(); left.lanes != 0;) {
        const std::uint32_t size = sizes[first_lane(left.lanes)];
        const Path group{left.frame, left.pc, left.lanes & lanes_equal(sizes, size)};
        left.lanes &= ~group.lanes;
        if (size > op.access.size) {
            warp.fault(first_lane(group.lanes), op.site, cause::out_of_bounds,
                       "reads more than its copy writes");
        }
        if (size == 0) continue;
        Access read = op.access;
        read.space = Space::global;
        read.used_bytes = low_bits(size);
        Payload part;
        load(warp, group, read, {machine.wides(sources[1])}, part);
        for (unsigned plane = 0; plane < machine.planes(); ++plane) {
            for (unsigned word = 0; 4 * word < size; ++word) {
                Words& row = part[plane][word];
                extract(row, row, 0, std::min(8 * size - 32 * word, 32U), false);
                blend(data[plane][word], row, group.lanes);
            }
        }
    }
    warp.async_copies.start(warp, machine.lanes(), op.access, addresses_of(op, machine), data);
    return &op + 1;
}

const Op* run_commit_copies(const Op& op, Machine& machine) {
    machine.warp().async_copies.commit(machine.lanes());
    return &op + 1;
}

const Op* run_await_copies(const Op& op, Machine& machine) {
    machine.warp().async_copies.wait(machine.warp(), machine.path(), op.variant);
    return &op + 1;
}

const Op* run_land_copies(const Op& op, Machine& machine) {
    machine.warp().async_copies.wait(machine.warp(), machine.path(), std::nullopt);
    return &op + 1;
}

void decode_copy_start(Decoder& decoder) {
    Suffixes& suffixes = decoder.suffixes;
    if (!suffixes.take_any({"ca", "cg"}) || !suffixes.take_any({"shared", "shared::cta"})) {
        throw NotModelled{};
    }
    suffixes.require("global");
    const std::size_t count = decoder.arguments().size() - take_cache_hints(suffixes);
    const std::uint64_t size = decoder.integer(2);
    if ((size != 4 && size != 8 && size != 16) || count < 3 || count > 4)
        throw NotModelled{"an operand"};

    ConstantPool& constants = decoder.linkage.constants;
    Operand read_size = constants.uniform(word_type, size);
    if (count == 4) {
        const Term& given = decoder.term(3);
        if (given.kind == Term::Kind::reg && decoder.function.register_bits[given.index] == 1) {
            const Operand whole = std::exchange(read_size, decoder.code.new_register(word_type));
            emit_value(
                decoder, "selp.b32", {read_size},
                {constants.uniform(word_type, 0), whole, decoder.source(given, predicate_type)});
        } else {
            read_size = decoder.source(given, word_type);
        }
    }
    const AddressOperand from = decoder.address(1, Space::global);
    const Operand source = decoder.code.new_register(wide_type);
    emit_value(decoder, "add.u64", {source},
               {from.base, constants.uniform(wide_type, from.offset)});
    emit_access(decoder, run_start_copy,
                {.space = Space::shared, .size = static_cast<std::uint8_t>(size)},
                decoder.address(0, Space::shared), {}, {read_size, source});
}

/// The copies land at once, and the barrier passes them on to the threads that wait at it.
void decode_arrival_of_copies(Decoder& decoder) {
    decoder.suffixes.require("arrive");
    const bool counts = decoder.suffixes.take("noinc");
    const Access access = take_mbarrier_access(decoder.suffixes, Order::release);
    decoder.require_arguments(1);
    decoder.emit(run_land_copies, {}, {});
    emit_access(decoder, run_mbarrier_arrive, access, decoder.address(0, access.space), {},
                {decoder.linkage.constants.uniform(word_type, counts ? 1 : 0)});
}

void decode_cp(Decoder& decoder) {
    Suffixes& suffixes = decoder.suffixes;
    suffixes.require("async");
    if (suffixes.take("mbarrier")) {
        decode_arrival_of_copies(decoder);
    } else if (suffixes.take("wait_group")) {
        decoder.require_arguments(1);
        const auto keep = static_cast<std::uint32_t>(decoder.integer(0));
        decoder.emit(run_await_copies, {}, {}).variant = keep;
    } else if (const bool waits = suffixes.take("wait_all");
               waits || suffixes.take("commit_group")) {
        decoder.require_arguments(0);
        decoder.emit(run_commit_copies, {}, {});
        if (waits) decoder.emit(run_await_copies, {}, {});
    } else {
        decode_copy_start(decoder);
    }
}

constexpr auto async_rows = std::to_array<MachineInstruction>({
    {"cp", "`cp.async` from global to shared memory, with its groups and waits", decode_cp},
    {"mbarrier", "sets up, arrives at or tests a barrier in shared memory; no transaction counts",
     decode_mbarrier},
});

}  // namespace

std::span<const MachineInstruction> async_instructions() {
    return async_rows;
}

}  // namespace miscue::simulator::ptx
