// Moves and selections, also between registers and predicates.
#include <array>

#include "simulator/sass/execute/lanewise.hpp"
#include "simulator/sass/values/forms.hpp"

namespace miscue::simulator::sass {
namespace moves {
namespace {

U32 same(U32 a) {
    return a;
}

void decode_mov(Decoder& decoder) {
    decoder.result();
    decoder.source();
    decoder.emit(vectorised<same>());
}

U32 selected(U32 a, U32 b, bool takes_a) {
    return takes_a ? a : b;
}

void decode_sel(Decoder& decoder) {
    decoder.result();
    decoder.source();
    decoder.source();
    decoder.predicate_source();
    decoder.emit(vectorised<selected>());
}

void decode_fsel(Decoder& decoder) {
    decoder.result();
    decoder.float_source();
    decoder.float_source();
    decoder.predicate_source();
    decoder.emit(vectorised<selected>());
}

/// Which predicates go to or come from which byte of a register.
struct PredicateBits {
    U32 mask = 0;
    U32 shift = 0;
    Truth first = 0;
};

constexpr U32 real_predicates = 0x7F;

const Step* run_predicates_to_bits(Machine& machine, const Step& step) {
    const auto how = step.detail<PredicateBits>();
    Words values = machine.read(step.sources[0]);
    for (U32& value : values) value &= ~(how.mask << how.shift);
    for (const unsigned number : EachBit{how.mask & real_predicates}) {
        for (const unsigned lane : EachBit{machine.holds(how.first + 2 * number)}) {
            values[lane] |= 1U << (how.shift + number);
        }
    }
    machine.write(step.results[0], values);
    return &step + 1;
}

const Step* run_bits_to_predicates(Machine& machine, const Step& step) {
    const auto how = step.detail<PredicateBits>();
    const Words& values = machine.read(step.sources[0]);
    for (const unsigned number : EachBit{how.mask & real_predicates}) {
        machine.set(how.first + 2 * number, lanes_with(values, 1U << (how.shift + number)));
    }
    return &step + 1;
}

Truth take_predicate_file(Decoder& decoder) {
    if (decoder.next(Kind::name).name != (decoder.is_uniform() ? "UPR" : "PR")) {
        decoder.refuse_operand();
    }
    return decoder.is_uniform() ? truth::first_uniform : 0;
}

U32 take_predicate_mask(Decoder& decoder) {
    return decoder.left() == 0 ? 0xFF : decoder.integer() & 0xFF;
}

void decode_p2r(Decoder& decoder) {
    const U32 shift = decoder.take<U32>({{"B1", 8}, {"B2", 16}, {"B3", 24}}).value_or(0);
    decoder.result();
    const Truth first = take_predicate_file(decoder);
    decoder.left() == 0 ? decoder.add_source(row::zero) : decoder.source();
    const PredicateBits how{take_predicate_mask(decoder), shift, first};
    decoder.emit(run_predicates_to_bits, how);
}

void decode_r2p(Decoder& decoder) {
    const Truth first = take_predicate_file(decoder);
    const U32 shift = decoder.selector<U32>({{"", 0}, {"B1", 8}, {"B2", 16}, {"B3", 24}});
    decoder.source();
    const PredicateBits how{take_predicate_mask(decoder), shift, first};
    decoder.emit(run_bits_to_predicates, how);
}

void decode_ldc(Decoder& decoder) {
    using Size = std::pair<std::uint8_t, bool>;
    const auto [size, is_signed] = decoder
                                       .take<Size>({{"U8", {1, false}},
                                                    {"S8", {1, true}},
                                                    {"U16", {2, false}},
                                                    {"S16", {2, true}},
                                                    {"64", {8, false}}})
                                       .value_or(Size{4, false});
    decoder.result(size == 8 ? 2 : 1);
    ConstantRead read = decoder.constant_read();
    read.size = size;
    read.is_signed = is_signed;
    decoder.emit(run_constant_read, read);
}

constexpr auto table = std::to_array<Form>({
    {"FSEL", decode_fsel},
    {"LDC", decode_ldc, true},
    {"MOV", decode_mov, true},
    {"P2R", decode_p2r},
    {"P2UR", decode_p2r, true},
    {"R2P", decode_r2p},
    {"R2UP", decode_r2p, true},
    {"SEL", decode_sel, true},
});

}  // namespace
}  // namespace moves

Forms move_forms() {
    return moves::table;
}

}  // namespace miscue::simulator::sass
