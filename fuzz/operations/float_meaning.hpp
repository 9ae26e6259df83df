// Float operations are defined by correctly rounded arithmetic on their bits. What is common to
// all four float types is here.
#pragma once

#include <array>

#include "fuzz/operations/table.hpp"
#include "simulator/math/format.hpp"

namespace miscue::fuzz {

namespace math = simulator::math;

constexpr math::Format format_of(Type type) {
    const auto fraction = static_cast<int>(info_of(type).fraction);
    return {static_cast<int>(width_of(type)) - 1 - fraction, fraction};
}

constexpr Bits quiet_nan(Type type) {
    return infinity_of(type) | Bits{1} << (info_of(type).fraction - 1);
}

constexpr bool is_signalling(Type type, Bits bits) {
    return is_nan(type, bits) && (bits & quiet_nan(type)) != quiet_nan(type);
}

/// Where the group of an operation follows from its type.
std::string_view group_of(Type type);

struct NamedRounding {
    std::string_view suffix;
    math::Rounding rounding;
};

inline constexpr std::array<NamedRounding, 4> roundings{{{"rn", math::Rounding::nearest_even},
                                                         {"rz", math::Rounding::toward_zero},
                                                         {"ru", math::Rounding::up},
                                                         {"rd", math::Rounding::down}}};

/// The bits of the operands, which have one type.
struct Floats {
    Bits a = 0;
    Bits b = 0;
    Bits c = 0;
    Type type = Type::f32;
    Type result = Type::f32;
    math::Mode mode;

    [[nodiscard]] math::Format format() const { return format_of(type); }
    /// The values of `a` and `b`.
    [[nodiscard]] double x() const { return real_of(type, a); }
    [[nodiscard]] double y() const { return real_of(type, b); }
};

using FloatMeaning = Result (*)(const Floats&);

/// A NaN result is signalling if an operand is, since a compiler need not quieten it.
Evaluate on_floats(const Signature& signature, FloatMeaning meaning,
                   math::Rounding rounding = math::Rounding::nearest_even);

/// Gives nothing for -0, which the meanings below give wherever a zero's sign is unclear.
Evaluate unless_negative_zero(Type type, Evaluate evaluate);
/// Gives +0 for -0, as adding zero does.
Evaluate plus_zero(Type type, Evaluate evaluate);

namespace floats {

Result sum(const Floats& v);
Result difference(const Floats& v);
Result product(const Floats& v);
Result quotient(const Floats& v);
Result fused(const Floats& v);
Result root(const Floats& v);
Result negated(const Floats& v);
Result absolute(const Floats& v);
Result integral(const Floats& v);

/// These three give nothing where the result is a product that had to be rounded, as in `x + x` or
/// `x / 2`: nvcc may write it as one, and then fuse it into a sum.
Result plain_sum(const Floats& v);
Result plain_difference(const Floats& v);
Result plain_quotient(const Floats& v);

/// The operand that is a number, if only one is. Zeros of both signs give -0.
Result least(const Floats& v);
Result greatest(const Floats& v);

/// Clamps to [0, 1], and gives +0 for a NaN. It leaves -0 as it is.
Bits clamped_to_unit(Type type, Bits a);

struct Relation {
    std::string_view name;
    std::string_view symbol;
    FloatMeaning meaning;  ///< As in C++.
};

std::span<const Relation> relations();

}  // namespace floats

}  // namespace miscue::fuzz
