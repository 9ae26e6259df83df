// The arithmetic of the cases. Integers wrap around; floats follow IEEE 754 and a `FloatMode`.
#pragma once

#include "reference/number.hpp"
#include "reference/workload.hpp"

namespace miscue::reference {

/// A result, and how far from it a correct one may lie. Zero means bit for bit.
struct Bounded {
    Number value;
    double bound = 0;
};

Number negated(Number x);
Number absolute(Number x);
Number sum(Number x, Number y);
Number product(Number x, Number y);
/// The larger less the smaller.
Number distance(Number x, Number y);
/// The number of `type` that has a small whole value.
Number whole(Scalar type, int value);

/// `x * y + z`, whose result is rounded twice unless the compiler may contract it. Halves always
/// use a fused instruction. Floats must be moderate.
Bounded multiply_add(Number x, Number y, Number z, FloatMode mode);

/// `x / y`, rounded towards zero for integers. `y` is not zero, nor -1 if it is an integer.
Bounded quotient(Number x, Number y, FloatMode mode);

/// The result of an operation that only changes a sign: a subnormal `float` may be flushed.
Bounded sign_change(Number result, FloatMode mode);

}  // namespace miscue::reference
