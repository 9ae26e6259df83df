// The operands of probes. They are the same on every machine, as the record holds only answers.
#pragma once

#include "tests/conformance/probe.hpp"

namespace miscue::conformance {

/// A column of `threads` values for each type. Up to half are boundary values, paired each with
/// each. The rest are random, and lean towards ties, cancellation, underflow and overflow.
const Columns& operands_for(const std::vector<Type>& types, std::size_t threads);

}  // namespace miscue::conformance
