// Everything that a GPU answered, bit for bit: too large to commit, but enough to debug from.
#pragma once

#include <array>
#include <map>
#include <string>
#include <string_view>

#include "tests/conformance/probe.hpp"

namespace miscue::conformance {

/// The ptxas levels at which every probe is asked.
inline constexpr std::array<std::string_view, 2> levels{"-O3", "-O0"};

struct Answers {
    std::string arch;
    std::string origin;  ///< The GPU and the ptxas, in words.
    /// By the name of the probe and the level. Each is `packed_results`.
    std::map<std::pair<std::string, std::string>, std::string> results;
};

/// Equal results are stored once.
std::string format_answers(const Answers& answers);
/// Throws `UsageError`.
Answers parse_answers(std::string_view text);

/// The cells of the result columns, each cut to the width of its register.
std::string packed_results(const Probe& probe, const Column& cells);
Column unpacked_results(const Probe& probe, std::string_view packed);

}  // namespace miscue::conformance
