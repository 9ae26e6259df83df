// The GPU's answers, condensed to a line for each probe so that they can be committed.
#pragma once

#include <map>
#include <string>
#include <string_view>

#include "tests/conformance/answers.hpp"

namespace miscue::conformance {

struct Record {
    std::string arch;
    std::string origin;
    /// By the name of the probe: `digest_of_results`, or every result if it is approximate.
    std::map<std::string, std::string> entries;
};

/// Throws `UsageError` if a probe that the GPU has is unanswered, or the levels disagree on it.
Record condense(const Answers& answers);

std::string format_record(const Record& record);
/// Throws `UsageError`.
Record parse_record(std::string_view text);

/// `cell` with one pattern for all NaNs, as PTX leaves their bits open.
std::uint64_t with_one_nan(Type type, std::uint64_t cell);

std::string digest_of_results(const Probe& probe, Column cells);
Column approximate_results(const Probe& probe, std::string_view entry);

}  // namespace miscue::conformance
