// Float helpers that several groups of instructions share.
#pragma once

#include <bit>
#include <cmath>
#include <limits>

#include "simulator/math/format.hpp"
#include "simulator/ptx/values/lanes.hpp"

namespace miscue::simulator::ptx::values {

using math::Bits;
using math::Format;
using math::Rounding;

constexpr Bits flushed_if_ftz(Format format, Bits a, Modifiers m) {
    return m.has(Flag::ftz) ? format.flushed(a) : a;
}

inline float flushed_if_ftz(float a, Modifiers m) {
    const float threshold = m.has(Flag::ftz) ? std::numeric_limits<float>::min() : 0.0F;
    return std::fabs(a) < threshold ? std::copysign(0.0F, a) : a;
}

/// Gives every NaN the bits that a GPU writes, so that results do not depend on the host.
inline float with_canonical_nan(float a) {
    return std::isnan(a) ? std::bit_cast<float>(static_cast<U32>(math::f32.nan())) : a;
}

/// Applies `.sat`, which clamps to [+0, 1] and makes a NaN +0, and `.relu`, which keeps a NaN.
constexpr Bits clamped_by(Modifiers m, Format format, Bits a) {
    if (format.is_nan(a)) return m.has(Flag::sat) ? 0 : a;
    if (format.is_negative(a)) return m.has(Flag::sat) || m.has(Flag::relu) ? 0 : a;
    return m.has(Flag::sat) && a > format.one() ? format.one() : a;
}

/// Calls `function` with the matching elements of the sources, and packs its results likewise.
template <class Function, class... Packed>
constexpr Bits for_elements(const TypeInfo& type, Function function, Packed... sources) {
    Bits packed = 0;
    for (int index = 0; index < type.elements; ++index) {
        packed |= function(type.element(sources, index)...) << (index * type.element_bits());
    }
    return packed;
}

namespace lanes {

template <auto function, class Word, class... Sources>
struct Elements {
    template <class>
    using Packed = Word;

    static Word run(Packed<Sources>... sources, Modifiers m) {
        const auto one = [m](Sources... a) { return function(m.type().format, m, a...); };
        return static_cast<Word>(for_elements(m.type(), one, sources...));
    }
};

template <auto function, class Word, class... Sources>
Routine elements_in(Bits (* /*signature*/)(Format, Modifiers, Sources...)) {
    return serial<&Elements<function, Word, Sources...>::run>();
}

}  // namespace lanes

/// For `Bits function(Format, Modifiers, Bits...)`, on each element of any float type.
template <auto function>
Routine any_float(Modifiers m) {
    return m.type().bits == 64 ? lanes::elements_in<function, U64>(function)
                               : lanes::elements_in<function, U32>(function);
}

}  // namespace miscue::simulator::ptx::values
