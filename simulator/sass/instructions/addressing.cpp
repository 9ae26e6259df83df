#include "simulator/sass/instructions/addressing.hpp"

#include <algorithm>

namespace miscue::simulator::sass {

Address take_address(Decoder& decoder, Space space) {
    const bool is_wide = !has_window(space);
    if (is_wide) decoder.take("E");
    if (is_wide && std::ranges::count(decoder.statement().suffixes, "E") != 1) {
        throw NotModelled{"an address of 32 bits"};
    }
    const Operand& operand = decoder.next(Kind::memory);
    const AddressTerms& terms = operand.address;
    Address address{.space = space, .offset = static_cast<std::int32_t>(operand.value)};
    const std::string_view form = terms.form;
    if (is_wide ? !form.empty() && form != "64" && form != "U32"
                : !form.empty() && form != "X4" && form != "X8" && form != "X16") {
        decoder.refuse_operand();
    }
    address.shift = form == "X4" ? 2 : form == "X8" ? 3 : form == "X16" ? 4 : 0;
    if (terms.general) {
        address.low = Decoder::row_of(Kind::general, *terms.general);
        if (is_wide && form != "U32")
            address.high = Decoder::row_of(Kind::general, *terms.general, 1);
    }
    if (terms.uniform) {
        address.uniform_low = Decoder::row_of(Kind::uniform, *terms.uniform);
        if (is_wide) address.uniform_high = Decoder::row_of(Kind::uniform, *terms.uniform, 1);
    }
    if (terms.descriptor) {
        if (Decoder::row_of(Kind::uniform, *terms.descriptor, 1) == row::zero)
            decoder.refuse_operand();
        address.descriptor = Decoder::row_of(Kind::uniform, *terms.descriptor);
    }
    return address;
}

bool take_ordering(Decoder& decoder) {
    for (const std::string_view suffix : {"CONSTANT", "CTA", "SM", "GPU", "SYS", "EF", "EL", "LU",
                                          "EU", "NA", "LTC64B", "LTC128B", "LTC256B"}) {
        decoder.take(suffix);
    }
    return decoder.take("STRONG");
}

Addresses addresses_of(Machine& machine, const Step& step, const Address& address, Wides& base) {
    const unsigned lane = first_lane(machine.active());
    if (address.descriptor != row::discarded &&
        machine.read_wide(address.descriptor, address.descriptor + 1, lane) != plain_descriptor) {
        machine.warp().unsupported(lane, step.pc, "a descriptor other than the driver's");
    }
    join(base, machine.read(address.low), machine.read(address.high));
    if (address.shift != 0) {
        for (std::uint64_t& value : base) value <<= address.shift;
    }
    return {base, machine.read_wide(address.uniform_low, address.uniform_high, lane) +
                      static_cast<std::uint64_t>(address.offset)};
}

}  // namespace miscue::simulator::sass
