// Which failures are one fault.
#pragma once

#include <span>
#include <string>

#include "runner/fuzz/specimen.hpp"

namespace miscue::fuzz {

/// Whether they fail alike, in the same columns, with much the same operations.
bool share_a_cause(const Specimen& one, const Specimen& other);

/// That of an earlier specimen, if it also has an opcode that most of that cause have; or else one
/// that none has.
std::size_t cause_of(const Specimen& specimen, std::span<const Specimen> earlier);

/// Whether a lead holds all that a specimen needs to fail as it does, and so is not worth reducing.
bool is_explained(const Lead& lead, std::span<const Specimen> specimens);

/// For each cause that keeps coming back in other words: its symptom, with the opcodes that most of
/// its specimens share.
std::vector<Symptom> marks_of_common_causes(std::span<const Specimen> specimens);

/// Such a lead is probably one more specimen of that cause.
bool bears_a_mark(const Lead& lead, std::span<const Symptom> marks);

/// The verdict, the stage and the features, as `wrong-result:ptxas:cast.i16.i32+neg.i16`.
std::string signature_of(const Specimen& specimen);

}  // namespace miscue::fuzz
