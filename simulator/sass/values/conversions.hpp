// The types that conversions and the approximate unit name in their suffixes.
#pragma once

#include "simulator/sass/values/floats.hpp"

namespace miscue::simulator::sass {

enum class Real : std::uint8_t { f16, bf16, f32, f64 };

constexpr Format format_of(Real type) {
    if (type == Real::f16) return math::f16;
    if (type == Real::bf16) return math::bf16;
    return type == Real::f32 ? math::f32 : math::f64;
}

constexpr unsigned bits_of(Real type) {
    return type == Real::f64 ? 64 : type == Real::f32 ? 32 : 16;
}

/// nvdisasm leaves out `.F32` where that is not ambiguous.
inline Real take_real(Decoder& decoder) {
    return decoder
        .take<Real>(
            {{"F16", Real::f16}, {"BF16", Real::bf16}, {"F32", Real::f32}, {"F64", Real::f64}})
        .value_or(Real::f32);
}

/// Takes a source of any width as one of 64 bits, and gives the position of its lowest bit.
inline std::uint8_t take_real_source(Decoder& decoder, Real type) {
    const unsigned bits = bits_of(type);
    const std::uint8_t shift =
        bits == 16 ? decoder.selector<std::uint8_t>({{"", 0}, {"H1", 16}}) : 0;
    decoder.payload_source(format_of(type), shift);
    if (bits != 64) decoder.add_source(row::zero);
    return shift;
}

/// Takes a result of any width as one of 64 bits.
inline void take_result(Decoder& decoder, unsigned bits) {
    decoder.result(bits == 64 ? 2 : 1);
    if (bits != 64) decoder.add_result(row::discarded);
}

}  // namespace miscue::simulator::sass
