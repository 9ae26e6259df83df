// Moves between registers, and conversions of addresses.
#include <array>

#include "simulator/ptx/execute/basic_ops.hpp"
#include "simulator/ptx/instructions/qualifiers.hpp"
#include "simulator/ptx/instructions/table.hpp"

namespace miscue::simulator::ptx {
namespace {

/// The type of each of `count` equal parts of `bits`.
const DataType& part_type(unsigned bits, std::size_t count) {
    const DataType* type =
        bits % count == 0 && count <= 4
            ? find_data_type(std::string("b").append(std::to_string(bits / count)))
            : nullptr;
    if (type == nullptr || type->bits > 64) throw NotModelled{"an operand"};
    return *type;
}

void decode_mov(Decoder& decoder) {
    decoder.require_arguments(2);
    const DataType& type = decoder.suffixes.require_type();
    const unsigned length = take_vector_length(decoder.suffixes);
    const unsigned result_count = decoder.arguments()[0].term_count;
    const unsigned source_count = decoder.arguments()[1].term_count;
    if (length == 1 && result_count == 1 && source_count == 1 && type.bits <= 64) {
        const Operand source = decoder.source(1, operand_type(type));
        decoder.emit(run_copy, {decoder.result(0, operand_type(type))}, {source});
        return;
    }
    const unsigned bits = 8 * access_size(type, length);
    const std::vector sources = decoder.sources(1, part_type(bits, source_count), source_count);
    decoder.emit(run_repack, decoder.results(0, part_type(bits, result_count), result_count),
                 sources);
}

Space require_space(Decoder& decoder) {
    const Space space = take_space(decoder.suffixes);
    if (space == Space::generic) throw NotModelled{};
    return space;
}

void decode_cvta(Decoder& decoder) {
    decoder.require_arguments(2);
    const bool from_generic = decoder.suffixes.take("to");
    const std::uint64_t window = window_of(require_space(decoder));
    decoder.suffixes.require("u64");
    const Operand source = decoder.source(1, wide_type);
    const Operand result = decoder.result(0, wide_type);
    if (window == 0) {
        decoder.emit(run_copy, {result}, {source});
        return;
    }
    const Operand shift =
        decoder.linkage.constants.uniform(wide_type, from_generic ? -window : window);
    emit_value(decoder, "add.u64", {result}, {source, shift});
}

const Op* run_isspacep(const Op& op, Machine& machine) {
    const Operand& result = machine.results(op)[0];
    const Operand& address = machine.sources(op)[0];
    const auto wanted = static_cast<Space>(op.variant);
    LaneMask inside = 0;
    for (const unsigned lane : EachBit{machine.lanes()}) {
        const Space space = space_of(machine.wides(address)[lane]);
        // The window of the kernel's parameters lies within the global one (PTX ISA, isspacep).
        if (space == wanted || (space == Space::parameter && wanted == Space::global)) {
            inside |= lane_bit[lane];
        }
    }
    machine.mask(result) = inside;
    if (machine.checks()) machine.mask(result, undefined_plane) = machine.undefined_lanes(address);
    return &op + 1;
}

void decode_isspacep(Decoder& decoder) {
    decoder.require_arguments(2);
    const Space space = require_space(decoder);
    const Operand address = decoder.source(1, wide_type);
    decoder.emit(run_isspacep, {decoder.result(0, predicate_type)}, {address}).variant =
        static_cast<std::uint32_t>(space);
}

constexpr auto move_rows = std::to_array<MachineInstruction>({
    {"mov", "copies a register, literal, address or special register; packs and unpacks vectors",
     decode_mov},
    {"cvta", "converts an address to or from a generic one", decode_cvta},
    {"isspacep", "tests which space a generic address is in", decode_isspacep},
});

}  // namespace

std::span<const MachineInstruction> move_instructions() {
    return move_rows;
}

}  // namespace miscue::simulator::ptx
