// Special registers, and instructions that only order or wait for what is here already done.
#include <array>

#include "simulator/core/block.hpp"
#include "simulator/sass/execute/machine.hpp"
#include "simulator/sass/instructions/forms.hpp"

namespace miscue::simulator::sass {
namespace system_state {
namespace {

/// A pair of registers takes the high word too.
using Reader = std::uint64_t (*)(Machine& machine, unsigned lane);

struct Special {
    std::string_view name;
    std::string_view selector;
    Reader read;
    bool is_uniform = true;
};

template <std::uint64_t value>
std::uint64_t fixed(Machine& /*machine*/, unsigned /*lane*/) {
    return value;
}

template <std::size_t axis>
std::uint64_t thread_index(Machine& machine, unsigned lane) {
    return machine.warp().thread_index[axis][lane];
}

template <std::uint32_t Dim3::* axis>
std::uint64_t block_index(Machine& machine, unsigned /*lane*/) {
    return machine.warp().block.position().*axis;
}

std::uint64_t lane_number(Machine& /*machine*/, unsigned lane) {
    return lane;
}

template <bool below, bool own, bool above>
std::uint64_t lane_mask(Machine& /*machine*/, unsigned lane) {
    return (below ? low_bits(lane) : 0) | (own ? lane_bit[lane] : 0) |
           (above ? ~low_bits(lane + 1) : 0);
}

std::uint64_t clock_reading(Machine& machine, unsigned /*lane*/) {
    machine.notes.freedoms.clock = true;
    return machine.warp().device.read_clock();
}

constexpr auto specials = std::to_array<Special>({
    {"SRZ", "", fixed<0>},
    {"SR_TID", "X", thread_index<0>, false},
    {"SR_TID", "Y", thread_index<1>, false},
    {"SR_TID", "Z", thread_index<2>, false},
    {"SR_CTAID", "X", block_index<&Dim3::x>},
    {"SR_CTAID", "Y", block_index<&Dim3::y>},
    {"SR_CTAID", "Z", block_index<&Dim3::z>},
    {"SR_LANEID", "", lane_number, false},
    {"SR_EQMASK", "", lane_mask<false, true, false>, false},
    {"SR_LTMASK", "", lane_mask<true, false, false>, false},
    {"SR_LEMASK", "", lane_mask<true, true, false>, false},
    {"SR_GTMASK", "", lane_mask<false, false, true>, false},
    {"SR_GEMASK", "", lane_mask<false, true, true>, false},
    {"SR_CgaCtaId", "", fixed<0>},  // The block's rank in its cluster.
    {"SR_SWINLO", "", fixed<(window_of(Space::shared) % window_size)>},
    {"SR_SWINHI", "", fixed<(window_of(Space::shared) >> 32)>},
    {"SR_LMEMHIOFF", "", fixed<Environment::stack_limit>},
    {"SR_CLOCKLO", "", clock_reading},
    {"SR_GLOBALTIMERLO", "", clock_reading},
});

const Step* run_special(Machine& machine, const Step& step) {
    const Special& special = specials[step.detail<std::size_t>()];
    if (special.is_uniform) {
        const std::uint64_t value = special.read(machine, 0);
        machine.broadcast(step.results[0], static_cast<std::uint32_t>(value));
        if (step.results[1] != row::discarded) {
            machine.broadcast(step.results[1], static_cast<std::uint32_t>(value >> 32));
        }
        return &step + 1;
    }
    Words values;
    for (unsigned lane = 0; lane < warp_size; ++lane) {
        values[lane] = static_cast<std::uint32_t>(special.read(machine, lane));
    }
    machine.write(step.results[0], values);
    return &step + 1;
}

void finish_special(Decoder& decoder, bool must_be_uniform) {
    decoder.add_result(row::discarded);
    const std::string_view selector =
        decoder.selector<std::string_view>({{"", ""}, {"X", "X"}, {"Y", "Y"}, {"Z", "Z"}});
    const std::string_view name = decoder.next(Kind::name).name;
    for (std::size_t index = 0; index < specials.size(); ++index) {
        const Special& special = specials[index];
        if (special.name != name || special.selector != selector) continue;
        if (special.is_uniform || !must_be_uniform) return decoder.emit(run_special, index);
    }
    throw NotModelled{"the special register " + in_backticks(name)};
}

void decode_s2r(Decoder& decoder) {
    decoder.result();
    finish_special(decoder, false);
}

void decode_s2ur(Decoder& decoder) {
    decoder.uniform_result();
    finish_special(decoder, true);
}

void decode_cs2r(Decoder& decoder) {
    decoder.result(decoder.take("32") ? 1 : 2);
    finish_special(decoder, true);
}

const Step* run_nothing(Machine& /*machine*/, const Step& step) {
    return &step + 1;
}

void decode_nothing(Decoder& decoder) {
    decoder.emit(run_nothing);
}

void decode_membar(Decoder& decoder) {
    decoder.expect<bool>({{"SC", true}, {"ALL", true}});
    decoder.expect<bool>({{"CTA", true}, {"SM", true}, {"GPU", true}, {"SYS", true}, {"VC", true}});
    decode_nothing(decoder);
}

void decode_cctl(Decoder& decoder) {
    decoder.expect("IVALL");
    decode_nothing(decoder);
}

void decode_depbar(Decoder& decoder) {
    decoder.expect("LE");
    decoder.next(Kind::name);
    decoder.integer();
    decode_nothing(decoder);
}

constexpr auto table = std::to_array<Form>({
    {"CCTL", decode_cctl},
    {"CGAERRBAR", decode_nothing},
    {"CS2R", decode_cs2r},
    {"DEPBAR", decode_depbar},
    {"ERRBAR", decode_nothing},
    {"LDGDEPBAR", decode_nothing},
    {"MEMBAR", decode_membar},
    {"NOP", decode_nothing},
    {"S2R", decode_s2r},
    {"S2UR", decode_s2ur},
});

}  // namespace
}  // namespace system_state

Forms system_forms() {
    return system_state::table;
}

}  // namespace miscue::simulator::sass
