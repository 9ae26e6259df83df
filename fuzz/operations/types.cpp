#include "fuzz/operations/types.hpp"

#include <algorithm>
#include <bit>
#include <cctype>
#include <vector>

#include <fmt/format.h>

#include "fuzz/operations/float_meaning.hpp"
#include "simulator/math/conversion.hpp"

namespace miscue::fuzz {
namespace {

std::string integer_literal(Type type, Bits bits) {
    const std::int64_t value = extended(type, bits);
    if (width_of(type) < 32) return fmt::format("({}){}", spelling_of(type), value);
    const auto suffix =
        fmt::format("{}{}", is_signed(type) ? "" : "u", width_of(type) == 64 ? "ll" : "");
    if (!is_signed(type) || value >= 0) {
        if (bits <= 1024) return fmt::format("{}{}", bits, suffix);
        return fmt::format("{:#x}{}", bits, suffix);
    }
    // The lowest value's magnitude has no literal of the type.
    if (bits == lowest_of(type)) return fmt::format("-{:#x}{} - 1", highest_of(type), suffix);
    return fmt::format("-{}", integer_literal(type, -value));
}

std::string float_literal(Type type, Bits bits) {
    if (type == Type::f16) return fmt::format("__ushort_as_half({:#06x})", bits);
    if (type == Type::bf16) return fmt::format("__ushort_as_bfloat16({:#06x})", bits);
    const bool single = type == Type::f32;
    if (!format_of(type).is_finite(bits) || format_of(type).is_subnormal(bits)) {
        if (single) return fmt::format("__uint_as_float({:#x}u)", bits);
        return fmt::format("__longlong_as_double({})", integer_literal(Type::i64, bits));
    }
    const double value = real_of(type, bits);
    const std::string digits =
        single ? fmt::format("{}", static_cast<float>(value)) : fmt::format("{}", value);
    const bool whole = digits.find_first_of(".e") == std::string::npos;
    return fmt::format("{}{}{}", digits, whole ? ".0" : "", single ? "f" : "");
}

void add_integer_boundaries(Type type, std::vector<Bits>& values) {
    for (const unsigned power : {0, 3, 4, 5, 6, 7, 8, 15, 16, 23, 24, 31, 32, 53, 63}) {
        if (power >= width_of(type)) break;
        const Bits edge = Bits{1} << power;
        values.insert(values.end(), {edge - 1, edge, edge + 1});
        if (power == 0 || power >= 7) values.insert(values.end(), {-edge - 1, -edge, 1 - edge});
    }
    for (Bits& value : values) value &= mask_of(type);
}

void add_float_boundaries(Type type, std::vector<Bits>& values) {
    const math::Format format = format_of(type);
    values = {0, 1, format.smallest_normal() - 1, format.smallest_normal(), format.largest()};
    // Ties, and the ends of the ranges of integers and of narrower floats.
    for (const double value :
         {1.5, 2.5, 3.0, 127.5, 255.0, 255.5, 32767.5, 65504.0, 65520.0, 65535.5, 0x1p-14, 0x1p-25,
          0x1p-126, 0x1p-150, 0x1.002p0, 0x1.01p0, 0x1.000001p0, 0x1.ffffffp127}) {
        values.push_back(bits_of_real(type, value));
    }
    for (const double value : {0.5, 1.0, 2.0, 0x1p7, 0x1p8, 0x1p15, 0x1p16, 0x1p23, 0x1p24, 0x1p31,
                               0x1p32, 0x1p52, 0x1p63, 0x1p64}) {
        const Bits edge = std::min(bits_of_real(type, value), format.largest());
        values.insert(values.end(), {edge - 1, edge, edge + 1});
    }
    values.insert(values.end(), {format.infinity(), quiet_nan(type)});
    for (const Bits magnitude : std::vector(values)) values.push_back(magnitude | top_bit_of(type));
}

/// A word whose every lane of the type is at or near an end of its range.
Bits boundary_lanes(Type lane, Random& random) {
    const Bits top = top_bit_of(lane);
    const std::array<Bits, 7> ends{0, 1, top - 1, top, top + 1, mask_of(lane) - 1, mask_of(lane)};
    Bits word = 0;
    for (unsigned at = 0; at < 64; at += width_of(lane)) word |= random.pick(ends) << at;
    return word;
}

Bits random_integer(Type type, Random& random) {
    switch (random.below(12)) {
        case 0:
            return random.pick(
                std::array<Bits, 5>{0, 1, ~Bits{0}, top_bit_of(type), top_bit_of(type) - 1});
        case 1:
        case 2: return random.pick(boundary_values(type));
        case 3:
        case 4: return random.below(48) - 12;
        case 5:
            return boundary_lanes(random.pick(std::array{Type::u8, Type::u16, Type::u32}), random);
        case 6: {
            const Bits bit = Bits{1} << random.below(width_of(type));
            return random.pick(std::array{bit, bit - 1, ~bit, -bit});
        }
        case 7: {
            const Bits bits = random.bits() & mask_of(type);
            return extended(type, bits) >> random.below(width_of(type));
        }
        default: return random.bits();
    }
}

Bits random_float(Type type, Random& random) {
    const math::Format format = format_of(type);
    const Bits sign = random.one_in(2) ? format.sign_bit() : 0;
    switch (random.below(12)) {
        case 0:
            return sign | random.pick(std::array{Bits{0}, format.one(), format.infinity(),
                                                 quiet_nan(type)});
        case 1:
        case 2:
        case 3: return random.pick(boundary_values(type));
        case 4:
        case 5: return sign | bits_of_real(type, static_cast<double>(random.below(64)) / 4);
        case 6:
        case 7: {
            const Bits bits = random.bits() & mask_of(type);
            return is_nan(type, bits) ? quiet_nan(type) : bits;
        }
        default: {
            const Bits exponent = format.bias() - 6 + random.below(20);
            return sign | exponent << format.fraction_bits |
                   (random.bits() & (format.smallest_normal() - 1));
        }
    }
}

}  // namespace

double real_of(Type type, Bits bits) {
    if (type == Type::f64) return std::bit_cast<double>(bits);
    if (type == Type::f32) return std::bit_cast<float>(static_cast<std::uint32_t>(bits));
    return std::bit_cast<double>(math::convert(math::f64, format_of(type), bits, {}));
}

Bits bits_of_real(Type type, double value) {
    const Bits bits = math::convert(format_of(type), math::f64, std::bit_cast<Bits>(value), {});
    return is_nan(type, bits) ? quiet_nan(type) : bits;
}

std::string literal(Type type, Bits bits) {
    if (type == Type::boolean) return bits != 0 ? "true" : "false";
    return is_float(type) ? float_literal(type, bits) : integer_literal(type, bits);
}

bool binds_tightly(std::string_view expression) {
    int depth = 0;
    for (std::size_t at = 0; at < expression.size(); ++at) {
        const unsigned char c = expression[at];
        if (c == '(') {
            ++depth;
        } else if (c == ')') {
            if (--depth == 0) return at + 1 == expression.size();
        } else if (depth == 0 && std::isalnum(c) == 0 && c != '_' && c != '.') {
            return false;
        }
    }
    return true;
}

std::span<const Bits> boundary_values(Type type) {
    static const auto tables = [] {
        std::array<std::vector<Bits>, all_types.size()> all;
        for (const Type each : all_types) {
            auto& values = all.at(static_cast<std::size_t>(each));
            (is_float(each) ? add_float_boundaries : add_integer_boundaries)(each, values);
            std::ranges::sort(values);
            values.erase(std::unique(values.begin(), values.end()), values.end());
        }
        return all;
    }();
    return tables.at(static_cast<std::size_t>(type));
}

Bits random_value(Type type, Random& random) {
    if (type == Type::boolean) return random.below(2);
    if (is_float(type)) return random_float(type, random);
    return random_integer(type, random) & mask_of(type);
}

}  // namespace miscue::fuzz
