// Reduces a failing program on its own tree, many candidates to a compile.
#pragma once

#include <functional>
#include <optional>

#include "base/support/interrupt.hpp"
#include "runner/fuzz/rig.hpp"

namespace miscue::fuzz {

/// A symptom for each candidate; `not-run` for one that it did not get to.
using Tester = std::function<std::vector<Symptom>(std::span<const Subject>)>;

struct Shrunk {
    Subject subject;
    Symptom symptom;
};

/// A program that no single edit makes simpler without losing the symptom, and that the oracle
/// still finds defined. Nothing if the deadline comes first.
std::optional<Shrunk> shrink(Shrunk start, const Tester& test, Clock::time_point deadline);

}  // namespace miscue::fuzz
