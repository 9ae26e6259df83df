#include "fuzz/operations/integer_meaning.hpp"

#include <algorithm>
#include <array>

#include <fmt/format.h>

namespace miscue::fuzz {

Whole saturated(Type type, Whole value) {
    return std::clamp(value, whole_of(type, lowest_of(type)), whole_of(type, highest_of(type)));
}

Evaluate on_integers(const Signature& signature, IntegerMeaning meaning, Overflow overflow) {
    std::array<Type, 3> types{};
    std::ranges::copy(signature.operands, types.begin());
    const auto count = static_cast<std::uint8_t>(signature.operands.size());
    return [meaning, types, count, overflow, result = signature.result](const Bits* x) -> Result {
        const Whole value =
            meaning({whole_of(types[0], x[0]), count > 1 ? whole_of(types[1], x[1]) : 0,
                     count > 2 ? whole_of(types[2], x[2]) : 0, types[0]});
        if (value == no_result) return {};
        if (overflow == Overflow::undefined && !holds(result, value)) return {};
        return static_cast<Bits>(value) & mask_of(result);
    };
}

Evaluate on_lanes(Type lane, std::size_t operand_count, Evaluate each) {
    return [lane, operand_count, each = std::move(each)](const Bits* operands) -> Result {
        Bits word = 0;
        for (unsigned at = 0; at < 32; at += width_of(lane)) {
            std::array<Bits, 3> parts{};
            for (std::size_t i = 0; i < operand_count; ++i) {
                parts[i] = operands[i] >> at & mask_of(lane);
            }
            const Result part = each(parts.data());
            if (!part) return {};
            word |= *part << at;
        }
        return word;
    };
}

Fit masked_by(std::uint32_t mask) {
    return {fmt::format(" & {}", literal(Type::u32, mask)), [mask](Bits a) { return a & mask; }};
}

Fit with_bits(std::uint32_t bits) {
    return {fmt::format(" | {}", literal(Type::u32, bits)), [bits](Bits a) { return a | bits; }};
}

Fit halved(Type type) {
    return {" >> 1", [type](Bits a) { return static_cast<Bits>(whole_of(type, a) >> 1); }};
}

}  // namespace miscue::fuzz
