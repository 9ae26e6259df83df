// What a cell shows about its toolkit, whatever was on record. Comparisons and the history go by
// this, since a verdict also depends on which faults the miscue of the day knew.
#pragma once

#include <string>
#include <string_view>

#include "base/results/result.hpp"

namespace miscue {

/// How far a cell was taken. A failure is seen to be gone only at its own depth or deeper.
enum class Depth { nothing, built, ptx, sass, gpu };

Depth depth_of(const Result& cell);

inline bool was_tested(const Result& cell) {
    return standing_of(cell.verdict) != Standing::untested;
}

/// True for an expected failure, and false for a pass where a fault of nvcc is on record.
bool shows_fault(const Result& cell);

/// An `expected-failure` as it would be with `--known-faults report`, as far as it tells.
Result restated_as_failure(const Result& cell);

/// The signature of the fault that the cell shows; empty if it shows none.
std::string fault_signature(const Result& cell);

/// Whether two signatures of one case are equal, but for the cause of a runtime fault, which the
/// expected failures of version 0.1 lack.
bool is_same_fault(std::string_view left, std::string_view right, std::string_view case_name);

/// Whether the case is a part of the signature, as it is for a failed launch.
bool names_case(std::string_view signature, std::string_view case_name);

/// `CASE:TOOLKIT:PROFILE:ARCH`.
std::string cell_name(const Result& cell);

/// A toolkit's name without the suffix that tells two of one version apart.
inline std::string_view version_in(std::string_view toolkit) {
    return toolkit.substr(0, toolkit.find('+'));
}

/// Orders toolkits' names by version, so that 12.9 comes before 12.10.
bool is_older_toolkit(std::string_view left, std::string_view right);

}  // namespace miscue
