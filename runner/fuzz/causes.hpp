// Which failures are one fault.
#pragma once

#include <span>
#include <string>

#include "runner/fuzz/specimen.hpp"

namespace miscue::fuzz {

/// Whether they fail alike, in the same columns, with much the same operations.
bool share_a_cause(const Specimen& one, const Specimen& other);

/// That of an earlier specimen, or one that none has.
std::size_t cause_of(const Specimen& specimen, std::span<const Specimen> earlier);

/// Whether a lead holds all that a specimen needs to fail as it does, and so is not worth reducing.
bool is_explained(const Lead& lead, std::span<const Specimen> specimens);

/// The verdict, the stage and the kinds of operation, as `wrong-result:ptxas:cast+neg`.
std::string signature_of(const Specimen& specimen);

}  // namespace miscue::fuzz
