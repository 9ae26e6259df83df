// A kernel that applies one operation, and the cases to give it.
#pragma once

#include <array>
#include <string>
#include <vector>

#include "base/launch/launch.hpp"
#include "fuzz/operations/operation.hpp"

namespace miscue::fuzz {

struct Example {
    std::array<Bits, 3> operands{};
    Bits result = 0;
};

struct OperationTrial {
    const Operation* operation = nullptr;
    /// All are defined. The first `written` are literals in the kernel, and the rest its inputs.
    std::vector<Example> examples;
    std::size_t written = 0;
};

/// Up to half of the examples pair boundary values, and the rest are random.
OperationTrial trial_of(const Operation& operation, std::size_t written, std::size_t loaded);

/// It does not compile unless each operation's text has exactly its result's type.
std::string source_of(std::span<const OperationTrial> trials);

/// For the trial at `index` in a source.
Launch launch_of(const OperationTrial& trial, std::size_t index);

/// How many results are wrong, and the first few; empty if none is.
std::string wrong_results(const OperationTrial& trial, const Snapshot& memory);

}  // namespace miscue::fuzz
