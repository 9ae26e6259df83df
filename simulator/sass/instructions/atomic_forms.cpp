// Atomic updates of memory.
#include <array>

#include "simulator/core/atomics.hpp"
#include "simulator/sass/instructions/addressing.hpp"
#include "simulator/sass/instructions/forms.hpp"

namespace miscue::simulator::sass {
namespace updates {
namespace {

enum class Element : std::uint8_t { bits, signed_integer, f16, bf16, f32, f64 };

struct Update {
    Address address;
    AtomicOperation operation = AtomicOperation::add;
    Element element = Element::bits;
    std::uint8_t size = 4;
    bool tells_success = false;  ///< `.CAST` gives 1 if it stored, in place of the old value.
    bool has_result = true;

    [[nodiscard]] unsigned words() const { return size / 4U; }
    [[nodiscard]] bool compares() const { return operation == AtomicOperation::compare_and_swap; }

    [[nodiscard]] Atomic atomic() const {
        constexpr std::array<const math::Format*, 6> formats{nullptr,     nullptr,    &math::f16,
                                                             &math::bf16, &math::f32, &math::f64};
        return {operation, element == Element::signed_integer,
                formats[static_cast<std::size_t>(element)], has_result};
    }

    /// For the others, a generic atomic says that it did nothing, and code follows that does it.
    [[nodiscard]] bool works_in(Space space) const {
        if (space != Space::shared) return space != Space::local;
        return compares() || operation == AtomicOperation::exchange ||
               (size == 4 && element <= Element::signed_integer);
    }
};

/// Its results are a predicate and the first row of the old value. Its sources are the operand's
/// rows, after those of the expected value if it compares.
const Step* run_update(Machine& machine, const Step& step) {
    const auto how = step.detail<Update>();
    const auto nth = [](Row first, unsigned word) -> Row {
        return first == row::discarded ? first : first + word;
    };
    Payload expected;
    Payload data;
    for (unsigned word = 0; word < how.words(); ++word) {
        if (how.compares()) copy(expected[value_plane][word], machine.read(step.sources[word]));
        const unsigned source = word + (how.compares() ? how.words() : 0);
        copy(data[value_plane][word], machine.read(step.sources[source]));
    }
    Wides base;
    const Addresses addresses = addresses_of(machine, step, how.address, base);
    Path path = machine.active_path();
    if (how.address.space == Space::generic && step.results[0] != truth::discarded) {
        for (const unsigned lane : EachBit{machine.active()}) {
            if (!how.works_in(space_of(base[lane] + addresses.offset)))
                path.lanes &= ~lane_bit[lane];
        }
    }
    machine.notes.freedoms.order |= how.has_result || how.element > Element::signed_integer ||
                                    how.operation == AtomicOperation::exchange;
    if (path.lanes != 0) {
        const Access access{
            .space = how.address.space, .order = Order::relaxed, .size = how.size, .site = step.pc};
        update(machine.warp(), path, access, addresses, how.atomic(), expected, data);
    }
    machine.set(step.results[0], path.lanes);
    if (!how.tells_success) {
        for (unsigned word = 0; word < how.words(); ++word) {
            machine.write(nth(step.results[1], word), data[value_plane][word]);
        }
        return &step + 1;
    }
    Words stored;
    fill(stored, 1);
    for (unsigned word = 0; word < how.words(); ++word) {
        for (unsigned lane = 0; lane < warp_size; ++lane) {
            if (data[value_plane][word][lane] != expected[value_plane][word][lane])
                stored[lane] = 0;
        }
    }
    for (unsigned word = 0; word < how.words(); ++word) {
        machine.write(nth(step.results[1], word), word == 0 ? stored : Words{});
    }
    if (how.address.space == Space::shared) machine.set(step.results[0], lanes_with(stored));
    return &step + 1;
}

Update take_update(Decoder& decoder) {
    using enum AtomicOperation;
    Update how;
    how.tells_success = decoder.take("CAST");
    if (how.tells_success)
        decoder.take("SPIN");  // It may also fail for no reason, as here it never does.
    // clang-format off
    how.operation = how.tells_success ? compare_and_swap : decoder.expect<AtomicOperation>({
        {"ADD", add}, {"MIN", min}, {"MAX", max}, {"INC", increment}, {"DEC", decrement},
        {"AND", bit_and}, {"OR", bit_or}, {"XOR", bit_xor}, {"EXCH", exchange},
        {"CAS", compare_and_swap}});
    using Type = std::pair<Element, std::uint8_t>;
    std::tie(how.element, how.size) = decoder.take<Type>({
        {"S32", {Element::signed_integer, 4}}, {"S64", {Element::signed_integer, 8}},
        {"64", {Element::bits, 8}}, {"128", {Element::bits, 16}},
        {"F16x2", {Element::f16, 4}}, {"F16x4", {Element::f16, 8}}, {"F16x8", {Element::f16, 16}},
        {"BF16x2", {Element::bf16, 4}}, {"BF16x4", {Element::bf16, 8}},
        {"BF16x8", {Element::bf16, 16}},
        {"F32", {Element::f32, 4}}, {"F32x2", {Element::f32, 8}}, {"F32x4", {Element::f32, 16}},
        {"F64", {Element::f64, 8}}}).value_or(Type{Element::bits, 4});
    // clang-format on
    if (how.element == Element::f32) decoder.expect("FTZ");
    if (how.element > Element::signed_integer) decoder.expect("RN");
    take_ordering(decoder);
    return how;
}

void take_old_value(Decoder& decoder, Update& how) {
    const unsigned number = decoder.next(Kind::general).number;
    how.has_result = number != zero_register;
    Decoder::row_of(Kind::general, number, how.words() - 1);
    decoder.add_result(how.has_result ? Decoder::row_of(Kind::general, number) : row::discarded);
}

void finish_update(Decoder& decoder, Update& how, Space space) {
    how.address = take_address(decoder, space);
    if (how.compares()) decoder.source(how.words());
    decoder.source(how.words());
    decoder.emit(run_update, how);
}

template <Space space>
void decode_atom(Decoder& decoder) {
    Update how = take_update(decoder);
    decoder.predicate_result();
    take_old_value(decoder, how);
    finish_update(decoder, how, space);
}

/// Each lane adds one.
void decode_count(Decoder& decoder) {
    decoder.expect("INC");
    decoder.expect("32");
    Update how;
    decoder.add_result(truth::discarded);
    take_old_value(decoder, how);
    if (how.has_result) decoder.refuse_operand();
    how.address = take_address(decoder, Space::shared);
    decoder.add_source(decoder.literal(1));
    decoder.emit(run_update, how);
}

void decode_atoms(Decoder& decoder) {
    if (decoder.take("POPC")) return decode_count(decoder);
    Update how = take_update(decoder);
    if (how.tells_success && decoder.next_is_predicate()) {
        decoder.predicate_result();
        decoder.add_result(row::discarded);
    } else {
        decoder.add_result(truth::discarded);
        take_old_value(decoder, how);
    }
    finish_update(decoder, how, Space::shared);
}

void decode_red(Decoder& decoder) {
    Update how = take_update(decoder);
    how.has_result = false;
    decoder.add_result(truth::discarded);
    decoder.add_result(row::discarded);
    finish_update(decoder, how, Space::global);
}

constexpr auto table = std::to_array<Form>({
    {"ATOM", decode_atom<Space::generic>},
    {"ATOMG", decode_atom<Space::global>},
    {"ATOMS", decode_atoms},
    {"RED", decode_red},
    {"REDG", decode_red},
});

}  // namespace
}  // namespace updates

Forms atomic_forms() {
    return updates::table;
}

}  // namespace miscue::simulator::sass
