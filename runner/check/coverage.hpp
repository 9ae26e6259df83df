#pragma once

#include <cstddef>
#include <map>
#include <optional>
#include <set>
#include <string>

#include "base/results/answer.hpp"
#include "base/support/text.hpp"

namespace miscue {

/// What the launches of a program were checked by, and what was left out.
struct Coverage {
    std::size_t launches = 0;  ///< Those that differ from all before them.
    std::size_t on_source = 0;
    std::size_t on_ptx = 0;
    std::size_t on_gpu = 0;
    std::size_t on_sass = 0;
    std::set<std::string> kernels;  ///< Those that were launched, by their mangled names.
    /// Each gap with the kernels that it holds for.
    std::map<std::string, Words> gaps;
    std::set<std::string> moving_outputs;
    /// The first store of an uninitialised value. It is the answer only if the program fails.
    std::optional<Answer> unwritten_store;
    bool used_machine = false;     ///< Some machine code was run.
    bool settled_for_ptx = false;  ///< Some could not be.
    bool has_float_freedom = false;
    bool has_evidence = false;        ///< Some result was compared.
    bool has_hidden_results = false;  ///< The engines differed, but only in what may vary.

    /// `kernel` is empty for a gap of the whole program.
    void add_gap(const std::string& gap, const std::string& kernel = {});

    /// Adds to `covered`, `not_covered` and the evidence.
    void describe(Answer& answer) const;
};

/// The first few, and a count of the rest.
std::string brief_list(const Words& words);

}  // namespace miscue
