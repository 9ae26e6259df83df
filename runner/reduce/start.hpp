// From a checked program to the first candidate, and the oracle that holds its fault.
#pragma once

#include <functional>
#include <memory>

#include "runner/check/check.hpp"
#include "runner/reduce/oracles/source_oracle.hpp"
#include "runner/reduce/reduce.hpp"

namespace miscue::reduce {

struct Start {
    Candidate candidate;
    std::unique_ptr<SourceOracle> oracle;
    Words target;  ///< The flags that every candidate has besides its own.
    std::size_t input_lines = 0;
};

/// Whether `check` finds the same fault in a file with these flags. Thread-safe.
using Recheck = std::function<bool(const std::string& source, const Words& flags)>;

/// Throws `UsageError` if the output is one of the program's files or headers.
void refuse_to_overwrite(const ProgramBuilder& builder, const std::filesystem::path& output);

/// Takes the quickest oracle that can hold the fault. `machine` runs machine code, and may be
/// null. Throws `UsageError` if the fault does not show in one file.
Start find_start(const ReduceRequest& request, ProgramBuilder& builder, const Checked& checked,
                 Engine* machine, const Recheck& recheck);

/// The launch of a program in one file, with the rest of `main` gone.
Candidate cut_to_launch(const std::string& source, Words flags, Launch launch);

}  // namespace miscue::reduce
