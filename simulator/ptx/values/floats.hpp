// Applies a function of plain floats to registers: packing, `.ftz`, `.sat`, `.relu` and NaNs.
#pragma once

#include <bit>
#include <cmath>
#include <limits>

#include "simulator/math/format.hpp"
#include "simulator/math/host.hpp"
#include "simulator/ptx/values/lanes.hpp"

namespace miscue::simulator::ptx::values {

using math::Bits;
using math::Format;
using math::Rounding;

constexpr Bits flushed_if_ftz(Modifiers m, Format format, Bits a) {
    return m.has(Flag::ftz) ? format.flushed(a) : a;
}

/// `a` holds a value of `format`.
template <const Format& format = math::f32>
float flushed_if_ftz(Modifiers m, float a) {
    constexpr auto smallest_normal = static_cast<U32>(math::f32.bias() + 1 - format.bias())
                                     << math::f32.fraction_bits;
    const auto threshold = std::bit_cast<float>(smallest_normal & m.mask(Flag::ftz));
    return std::fabs(a) < threshold ? std::copysign(0.0F, a) : a;
}

/// Applies `.sat`, which clamps to [+0, 1] and makes a NaN +0, and `.relu`, which keeps a NaN.
constexpr Bits clamped(Modifiers m, Format format, Bits a) {
    if (format.is_nan(a)) return m.has(Flag::sat) ? 0 : a;
    if (format.is_negative(a)) return m.has(Flag::sat) || m.has(Flag::relu) ? 0 : a;
    return m.has(Flag::sat) && a > format.one() ? format.one() : a;
}

/// The same for an f32. Any NaN gets the bits that a GPU writes, whatever the host made of it.
inline float clamped(Modifiers m, float a) {
    const U32 if_nan = math::f32.nan() & ~m.mask(Flag::sat);
    const U32 if_negative = ~(m.mask(Flag::sat) | m.mask(Flag::relu));
    const float highest = m.has(Flag::sat) ? 1.0F : std::numeric_limits<float>::infinity();
    const auto bits = std::bit_cast<U32>(a < highest ? a : highest);
    const U32 number = static_cast<S32>(bits) < 0 ? bits & if_negative : bits;
    return std::bit_cast<float>(std::isnan(a) ? if_nan : number);
}

/// A NaN result of an f64 instruction is its last NaN source, made quiet, or else a fixed NaN.
template <class... Doubles>
double with_nan_payload(double result, Doubles... sources) {
    constexpr U64 quiet = math::f64.smallest_normal() / 2;
    U64 nan = math::f64.sign_bit() | math::f64.infinity();
    ((nan = std::isnan(sources) ? std::bit_cast<U64>(sources) : nan), ...);
    return std::isnan(result) ? std::bit_cast<double>(nan | quiet) : result;
}

/// Element 0 or 1 of a register of halves, as a source.
template <const Format& format>
float half_source(Modifiers m, U32 packed, int element) {
    return flushed_if_ftz<format>(m, math::host::from_half<format>(packed >> (16 * element)));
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

template <auto function, class... Sources>
struct FloatAdapter {
    template <class Register, class>
    using Each = Register;

    static float f32(Sources... a, Modifiers m) {
        return clamped(m, flushed_if_ftz(m, function(m, flushed_if_ftz(m, a)...)));
    }

    static double f64(Sources... a, Modifiers m) {
        return with_nan_payload(function(m, a...), a...);
    }

    template <const Format& format>
    static U32 halves(Each<U32, Sources>... a, Modifiers m) {
        const auto result = [&](int element) {
            const float value = function(m, half_source<format>(m, a, element)...);
            const U32 half = math::host::to_half<format>(clamped(m, value));
            const U32 threshold = format.smallest_normal() & m.mask(Flag::ftz);
            return (half & 0x7fff) < threshold ? half & 0x8000 : half;
        };
        return (result(0) | result(1) << 16) & (~0U >> (32 - m.type().bits));
    }

    template <class Word>
    static Word elements(Each<Word, Sources>... a, Modifiers m) {
        const auto one = [m](Sources... element) {
            return clamped(m, m.format(), function(m, element...));
        };
        return static_cast<Word>(for_elements(m.type(), one, a...));
    }

    static double f64_bits(Each<double, Sources>... a, Modifiers m) {
        return with_nan_payload(std::bit_cast<double>(function(m, std::bit_cast<Bits>(a)...)),
                                a...);
    }
};

template <auto function, class Result, class... Sources>
FloatAdapter<function, Sources...> adapter_for(Result (*)(Modifiers, Sources...));

template <auto function>
using AdapterFor = decltype(adapter_for<function>(function));

}  // namespace lanes

// What follows fits `Instruction::select`, for functions that take `Modifiers` and then values.

/// For a function of `float`.
template <auto function>
Routine on_f32(Modifiers /*unused*/) {
    return vectorised<&lanes::AdapterFor<function>::f32>();
}

/// For a function of `double`.
template <auto function>
Routine on_f64(Modifiers /*unused*/) {
    return vectorised<&lanes::AdapterFor<function>::f64>();
}

/// For a function of `float` whose result may be rounded again: on f16, bf16 and their pairs.
template <auto function>
Routine on_halves(Modifiers m) {
    using Adapter = lanes::AdapterFor<function>;
    return m.type().format == math::f16 ? vectorised<&Adapter::template halves<math::f16>>()
                                        : vectorised<&Adapter::template halves<math::bf16>>();
}

/// For a function of `Bits`, which sees to `.ftz` itself: on each element of any type.
template <auto function>
Routine on_bits(Modifiers m) {
    using Adapter = lanes::AdapterFor<function>;
    if (m.types[0] == Type::f64) return serial<&Adapter::f64_bits>();
    return m.type().bits == 64 ? serial<&Adapter::template elements<U64>>()
                               : serial<&Adapter::template elements<U32>>();
}

}  // namespace miscue::simulator::ptx::values
