#pragma once

#include <set>
#include <string>
#include <vector>

#include "base/results/result.hpp"

namespace miscue::fuzz {

/// What became of one program in one column.
struct Symptom {
    Verdict verdict = Verdict::not_run;
    Blame stage = Blame::undecided;  ///< The first whose output is wrong, or the one that died.
    EngineKind engine = EngineKind::none;  ///< `none` for a failed build.
    std::string detail;                    ///< A build's signature, or the cause of a fault.
    std::string reason;
    std::vector<Difference> differences;
    std::string log;
    std::set<std::string> opcodes;  ///< Of the kernel, if it failed and there is PTX.

    [[nodiscard]] bool failed() const { return standing_of(verdict) == Standing::failed; }
    [[nodiscard]] bool failed_to_build() const { return failed() && engine == EngineKind::none; }
    /// Each one costs a build, a whole time limit, or the GPU's context.
    [[nodiscard]] bool is_costly() const {
        return failed_to_build() || verdict == Verdict::timeout ||
               (verdict == Verdict::runtime_fault && engine == EngineKind::gpu);
    }
    [[nodiscard]] bool is_like(const Symptom& other) const {
        return verdict == other.verdict && stage == other.stage && detail == other.detail;
    }
};

}  // namespace miscue::fuzz
