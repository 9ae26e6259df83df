// Loads and stores.
#include <array>

#include "simulator/core/memory.hpp"
#include "simulator/sass/instructions/addressing.hpp"
#include "simulator/sass/instructions/forms.hpp"

namespace miscue::simulator::sass {
namespace transfers {
namespace {

struct Transfer {
    Address address;
    std::uint8_t size = 4;
    bool is_signed = false;
    bool is_strong = false;

    [[nodiscard]] unsigned words() const { return (size + 3U) / 4; }
    [[nodiscard]] Access access(const Step& step) const {
        return {.space = address.space,
                .order = is_strong ? Order::relaxed : Order::plain,
                .size = size,
                .site = step.pc};
    }
};

Transfer take_transfer(Decoder& decoder) {
    Transfer transfer = decoder
                            .take<Transfer>({{"U8", {{}, 1}},
                                             {"S8", {{}, 1, true}},
                                             {"U16", {{}, 2}},
                                             {"S16", {{}, 2, true}},
                                             {"64", {{}, 8}},
                                             {"128", {{}, 16}}})
                            .value_or(Transfer{});
    transfer.is_strong = take_ordering(decoder);
    return transfer;
}

MISCUE_VECTORISED void write_words(Machine& machine, const Step& step, const Payload& data,
                                   unsigned words) {
    for (unsigned word = 0; word < words; ++word) {
        machine.write(step.results[word], data[value_plane][word]);
    }
}

const Step* run_load(Machine& machine, const Step& step) {
    const auto transfer = step.detail<Transfer>();
    Access access = transfer.access(step);
    // A compiler may widen a load over the end of a buffer, and then drop what it did not want.
    if (access.space != Space::local) access.used_bytes = 1;
    // Shared memory has no strong loads, so one after a `YIELD` may be what a loop waits on.
    if (access.space == Space::shared && (machine.state().may_yield & machine.active()) != 0) {
        access.order = Order::relaxed;
    }
    Wides base;
    Payload data;
    load(machine.warp(), machine.active_path(), access,
         addresses_of(machine, step, transfer.address, base), data);
    Words& first = data[value_plane][0];
    if (transfer.is_signed) extract(first, first, 0, 8 * transfer.size, true);
    write_words(machine, step, data, transfer.words());
    return &step + 1;
}

template <Space space>
void decode_load(Decoder& decoder) {
    if (space == Space::shared) decoder.take("U");  // A hint that all lanes read one address.
    Transfer transfer = take_transfer(decoder);
    decoder.result(transfer.words());
    transfer.address = take_address(decoder, space);
    decoder.emit(run_load, transfer);
}

const Step* run_store(Machine& machine, const Step& step) {
    const auto transfer = step.detail<Transfer>();
    Payload data;
    for (unsigned word = 0; word < transfer.words(); ++word) {
        copy(data[value_plane][word], machine.read(step.sources[word]));
    }
    Wides base;
    store(machine.warp(), machine.active_path(), transfer.access(step),
          addresses_of(machine, step, transfer.address, base), data);
    return &step + 1;
}

template <Space space>
void decode_store(Decoder& decoder) {
    Transfer transfer = take_transfer(decoder);
    transfer.address = take_address(decoder, space);
    decoder.source(transfer.words());
    decoder.emit(run_store, transfer);
}

struct Copy {
    Address from;
    std::int32_t to_offset = 0;
    std::uint8_t size = 4;
    bool fills = false;  ///< The low bits of the address count the bytes to leave zero.
};

/// Scoreboards are not modelled, so the copy lands at once.
const Step* run_copy(Machine& machine, const Step& step) {
    const auto copy = step.detail<Copy>();
    const LaneMask reading = machine.holds(step.sources[2]);
    const Words& to = machine.read(step.sources[0]);
    const Words& uniform_to = machine.read(step.sources[1]);
    Wides base;
    const std::uint64_t offset = addresses_of(machine, step, copy.from, base).offset;
    for (const unsigned lane : EachBit{machine.active()}) {
        const Path path{machine.active_path().frame, 0, lane_bit[lane]};
        const unsigned zeros = copy.fills ? (base[lane] + offset) % copy.size : 0;
        const unsigned wanted = has_lane(reading, lane) ? copy.size - zeros : 0;
        Payload data;
        if (wanted != 0) {
            load(machine.warp(), path,
                 {.space = Space::global, .size = copy.size, .used_bytes = 1, .site = step.pc},
                 {base, offset - zeros}, data);
        }
        for (unsigned word = 0; word < copy.size / 4U; ++word) {
            std::uint32_t& value = data[value_plane][word][lane];
            value = wanted <= 4 * word ? 0 : value & low_bits(8 * (wanted - 4 * word));
        }
        static constexpr Wides no_base{};
        store(machine.warp(), path, {.space = Space::shared, .size = copy.size, .site = step.pc},
              {no_base, to[lane] + uniform_to[lane] + copy.to_offset}, data);
    }
    return &step + 1;
}

void decode_ldgsts(Decoder& decoder) {
    decoder.take("BYPASS");  // A hint to the cache.
    take_ordering(decoder);
    const Address to = take_address(decoder, Space::shared);
    if (to.shift != 0) decoder.refuse_operand();
    decoder.add_source(to.low);
    decoder.add_source(to.uniform_low);
    const Copy copy{take_address(decoder, Space::global), to.offset,
                    decoder.take<std::uint8_t>({{"64", 8}, {"128", 16}}).value_or(4),
                    decoder.take("ZFILL")};
    decoder.left() == 0 ? decoder.add_source(truth::always) : decoder.predicate_source();
    decoder.emit(run_copy, copy);
}

struct SpaceQuery {
    Address address;
    Space space = Space::global;
};

const Step* run_space_query(Machine& machine, const Step& step) {
    const auto query = step.detail<SpaceQuery>();
    Wides base;
    const std::uint64_t offset = addresses_of(machine, step, query.address, base).offset;
    LaneMask within = 0;
    for (const unsigned lane : EachBit{machine.active()}) {
        const Space space = space_of(base[lane] + offset);
        // A GPU keeps constants in global memory.
        if ((space == Space::constant ? Space::global : space) == query.space)
            within |= lane_bit[lane];
    }
    machine.set(step.results[0], within);
    return &step + 1;
}

void decode_qspc(Decoder& decoder) {
    // `.D` is the shared memory of a cluster, which here is one block.
    const auto space = decoder.expect<Space>(
        {{"G", Space::global}, {"L", Space::local}, {"S", Space::shared}, {"D", Space::shared}});
    decoder.predicate_result();
    if (decoder.next(Kind::general).number != zero_register) decoder.refuse_operand();
    const SpaceQuery query{take_address(decoder, Space::generic), space};
    decoder.emit(run_space_query, query);
}

constexpr auto table = std::to_array<Form>({
    {"LD", decode_load<Space::generic>},
    {"LDG", decode_load<Space::global>},
    {"LDGSTS", decode_ldgsts},
    {"LDL", decode_load<Space::local>},
    {"LDS", decode_load<Space::shared>},
    {"QSPC", decode_qspc},
    {"ST", decode_store<Space::generic>},
    {"STG", decode_store<Space::global>},
    {"STL", decode_store<Space::local>},
    {"STS", decode_store<Space::shared>},
});

}  // namespace
}  // namespace transfers

Forms memory_forms() {
    return transfers::table;
}

}  // namespace miscue::simulator::sass
