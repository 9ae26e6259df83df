// Correctly rounded arithmetic on integers alone, for any format that has an infinity.
// A result that is not a number is `Format::nan()`.
#pragma once

#include "simulator/math/format.hpp"

namespace miscue::simulator::math {

Bits add(Format format, Bits a, Bits b, Mode mode);
Bits mul(Format format, Bits a, Bits b, Mode mode);
/// a × b + c, rounded once.
Bits fma(Format format, Bits a, Bits b, Bits c, Mode mode);
Bits div(Format format, Bits a, Bits b, Mode mode);
Bits rcp(Format format, Bits a, Mode mode);
Bits sqrt(Format format, Bits a, Mode mode);

}  // namespace miscue::simulator::math
