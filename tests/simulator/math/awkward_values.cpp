#include "tests/simulator/math/awkward_values.hpp"

#include <algorithm>
#include <array>

#include "simulator/math/arithmetic.hpp"
#include "simulator/math/conversion.hpp"

namespace miscue::simulator::math {
namespace {

/// Where some float or integer format starts, ends or runs out of digits.
constexpr std::array edge_exponents{-149, -133, -126, -24, -16, -14, -9, -6, 0,  0,  0,  3,
                                    7,    8,    10,   15,  16,  23,  31, 32, 52, 63, 64, 127};
constexpr std::array fraction_widths{2, 3, 7, 10, 23, 52};

std::uint64_t mask_of(int bits) {
    return bits == 0 ? 0 : ~std::uint64_t{0} >> (64 - bits);
}

int width_of(Format format) {
    return format.exponent_bits + format.fraction_bits + 1;
}

}  // namespace

std::vector<Bits> float_boundaries(Format format) {
    const Bits one = format.one();
    const Bits step = format.smallest_normal();
    const Bits half = step / 2;
    std::vector<Bits> values;
    for (const Bits magnitude :
         {Bits{0}, Bits{1}, half, step - 1, step, step + 1, one - step, one - 1, one, one + 1,
          one + half, one + step + half / 2, format.largest(), format.infinity()}) {
        values.insert(values.end(), {magnitude, magnitude | format.sign_bit()});
    }
    const Bits quiet_nan = format.infinity() | half;
    values.insert(values.end(),
                  {format.nan(), quiet_nan, quiet_nan | format.sign_bit(), format.infinity() | 1});
    return values;
}

std::vector<std::uint64_t> integer_boundaries(int bits) {
    std::vector<std::uint64_t> values{0, 1, 2, 3, 15, 16, 31, 32, 33, 63, 64};
    for (const int power : {7, 8, 15, 16, 23, 31, 32, 63}) {
        values.insert(values.end(), {mask_of(power), mask_of(power) + 1});
    }
    const std::uint64_t lowest = mask_of(bits - 1) + 1;
    values.insert(values.end(), {lowest + 1, ~mask_of(0), ~mask_of(1), ~mask_of(7), ~mask_of(31)});
    for (std::uint64_t& value : values) value &= mask_of(bits);
    std::ranges::sort(values);
    values.erase(std::unique(values.begin(), values.end()), values.end());
    return values;
}

std::uint64_t AwkwardValues::digits(int bits, int kept) {
    const std::uint64_t value = engine_() & mask_of(bits);
    if (kept < 0 || kept >= bits) kept = static_cast<int>(below(bits));
    const std::uint64_t tail = mask_of(bits - kept);
    const std::uint64_t head = (below(4) == 0 ? -below(2) : value) & ~tail;
    const std::uint64_t tie = tail / 2 + 1;
    const std::array choices{
        value,           value, head, head | tail, head | tie, head | tie, (head | tie) + 1,
        (head | tie) - 1};
    return choices[below(choices.size())] & mask_of(bits);
}

std::uint64_t AwkwardValues::near(std::uint64_t a, int bits) {
    return (a + below(5) - 2) & mask_of(bits);
}

std::uint64_t AwkwardValues::integer(int bits) {
    std::uint64_t value = 0;
    switch (below(6)) {
        case 0: value = engine_(); break;
        case 1: value = below(36); break;
        case 2: value = below(2) == 0 ? below(300) : -below(36); break;
        case 3:
            for (int byte = 0; byte < 8; ++byte) {
                value = value << 8 | near(below(3) == 0 ? engine_() : below(2) << 7, 8);
            }
            break;
        default: {
            const int length = 1 + static_cast<int>(below(bits));
            value = digits(length, 1 + fraction_widths[below(fraction_widths.size())]);
            value |= std::uint64_t{1} << (length - 1);
            if (below(3) == 0) value = -value;
        }
    }
    return value & mask_of(bits);
}

Bits AwkwardValues::with_exponent(Format format, int exponent) {
    const Bits field = std::clamp(exponent + format.bias(), 0, 2 * format.bias());
    // Ties for rounding to an integer, or to a shorter format.
    const int kept = below(2) == 0 ? exponent : fraction_widths[below(fraction_widths.size())];
    const Bits fraction = digits(format.fraction_bits, kept);
    return below(2) * format.sign_bit() | field << format.fraction_bits | fraction;
}

Bits AwkwardValues::at_edge_of_range(Format format) {
    constexpr std::array candidates{f32, f32, f16, bf16, e5m2, e4m3};
    Format other = candidates[below(candidates.size())];
    if (other.fraction_bits > format.fraction_bits) other = format;
    const std::array edges{Bits{1}, other.smallest_normal(), other.smallest_normal(),
                           other.largest(), 2 * other.one() - other.smallest_normal()};
    const Bits edge = convert(format, other, edges[below(edges.size())], {});
    const Bits quarter = Bits{1} << std::max(format.fraction_bits - other.fraction_bits - 2, 0);
    const Bits moved = edge + (below(17) - 8) * quarter;
    const Bits sign = below(2) * format.sign_bit();
    return format.magnitude(moved + below(3) - 1) | sign;
}

Bits AwkwardValues::floating(Format format) {
    const int jitter = static_cast<int>(below(4)) - 2;
    switch (below(8)) {
        case 0: return engine_() & mask_of(width_of(format));
        case 1: return with_exponent(format, (below(2) == 0 ? 1 : -1) * format.bias() + jitter);
        case 2: return at_edge_of_range(format);
        case 3:
        case 4: return with_exponent(format, static_cast<int>(below(16)) - 6);
        default: break;
    }
    const int edge = edge_exponents[below(edge_exponents.size())];
    return with_exponent(format, edge + jitter);
}

Bits AwkwardValues::within_reach_of(Format format, Bits a) {
    const int reach = format.fraction_bits + 3;
    const int exponent = static_cast<int>(format.magnitude(a) >> format.fraction_bits);
    return with_exponent(format,
                         exponent - format.bias() + static_cast<int>(below(2 * reach + 1)) - reach);
}

Bits AwkwardValues::partner(Format format, Bits a) {
    const Bits edge = below(3) == 0 ? format.largest() : format.smallest_normal();
    const Bits sign = below(2) * format.sign_bit();
    switch (below(6)) {
        case 0: return near(a, width_of(format)) ^ sign;
        case 1: return near(div(format, edge, a, {}), width_of(format)) ^ sign;
        case 2: return near(div(format, a, edge, {}), width_of(format)) ^ sign;
        case 3: return within_reach_of(format, a);
        default: return floating(format);
    }
}

Bits AwkwardValues::addend(Format format, Bits a, Bits b) {
    const Bits product = mul(format, a, b, {});
    switch (below(3)) {
        case 0: return near(product, width_of(format)) ^ format.sign_bit();
        case 1: return within_reach_of(format, product);
        default: return floating(format);
    }
}

}  // namespace miscue::simulator::math
