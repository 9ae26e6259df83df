// What the instructions on floats of every width have in common.
#pragma once

#include <cmath>

#include "simulator/math/format.hpp"
#include "simulator/sass/decode/decoder.hpp"
#include "simulator/sass/execute/lanewise.hpp"

namespace miscue::simulator::sass {

using math::Bits;
using math::Format;
using math::Rounding;

inline Rounding take_rounding(Decoder& decoder) {
    return decoder
        .take<Rounding>(
            {{"RM", Rounding::down}, {"RP", Rounding::up}, {"RZ", Rounding::toward_zero}})
        .value_or(Rounding::nearest_even);
}

/// A word of ones if the suffix is there.
inline U32 take_mask(Decoder& decoder, std::string_view suffix) {
    return decoder.take(suffix) ? ~0U : 0;
}

/// `flush` is a word of ones or of zeros.
inline float flushed(float a, U32 flush) {
    const auto threshold = std::bit_cast<float>(flush & U32{math::f32.smallest_normal()});
    return std::fabs(a) < threshold ? std::copysign(0.0F, a) : a;
}

/// A GPU writes one NaN, whatever the host made.
inline U32 result_bits(float a) {
    return std::isnan(a) ? U32{math::f32.nan()} : std::bit_cast<U32>(a);
}

/// To [+0, 1], with a NaN as +0.
inline float saturated(float a) {
    return a > 0 ? (a < 1 ? a : 1) : 0;
}

struct Extreme {
    bool flushes = false;
    bool keeps_nan = false;  ///< Otherwise a number wins over a NaN.
    /// It compares magnitudes, and signs the result as it would a product.
    bool xors_signs = false;
};

inline Extreme take_extreme(Decoder& decoder) {
    return {decoder.take("FTZ"), decoder.take("NAN"), decoder.take("XORSIGN")};
}

/// Calls `take_source` twice. `.XORSIGN` reads the signs from before the `|a|` that it comes with.
template <class Function>
void take_extreme_sources(Decoder& decoder, Extreme extreme, Function take_source) {
    for (int source = 0; source < 2; ++source) {
        if (extreme.xors_signs) decoder.take_absolute();
        take_source();
    }
}

/// -0 is below +0.
constexpr bool is_below(Format format, Bits a, Bits b) {
    return format.is_negative(a) || format.is_negative(b) ? a > b : a < b;
}

constexpr Bits extreme_of(Format format, Bits a, Bits b, bool is_min, Extreme extreme) {
    if (extreme.flushes) {
        a = format.flushed(a);
        b = format.flushed(b);
    }
    const Bits sign = extreme.xors_signs ? (a ^ b) & format.sign_bit() : 0;
    if (extreme.xors_signs) {
        a = format.magnitude(a);
        b = format.magnitude(b);
    }
    const int nans = (format.is_nan(a) ? 1 : 0) + (format.is_nan(b) ? 1 : 0);
    if (nans == 2 || (nans == 1 && extreme.keeps_nan)) return format.nan();
    const bool takes_a = nans == 1 ? format.is_nan(b) : is_below(format, a, b) == is_min;
    return (takes_a ? a : b) | sign;
}

}  // namespace miscue::simulator::sass
