#pragma once

#include <cstddef>
#include <memory>
#include <string>
#include <vector>

#include "base/results/verdict.hpp"

namespace miscue {

struct Difference {
    std::string element;  ///< Such as `out[3].x`.
    std::size_t index = 0;
    std::string expected;
    std::string actual;
    std::string inputs;  ///< What the element was computed from; empty if that is not known.
};

/// What a failing cell has beyond its verdict.
struct Failure {
    std::string signature;  ///< Equal for the cells of one finding, and from run to run.
    Blame blame = Blame::undecided;
    std::string evidence;  ///< Why that blame.
    Confirmation confirmation = Confirmation::not_tried;
    std::vector<Difference> differences;  ///< The first few.
    std::string log;                      ///< What the compiler printed.
    std::string command;                  ///< Runs this cell again.
};

/// The verdict of one cell.
struct Result {
    std::string case_name;
    std::string family;
    std::string toolkit;
    std::string profile;
    std::string arch;
    EngineKind engine = EngineKind::none;  ///< `none` if nothing was executed.
    Verdict verdict = Verdict::not_run;
    std::string reason;       ///< For every verdict but `pass`.
    std::string code;         ///< A digest of the kernel's machine code, if it was built.
    std::string known_fault;  ///< Its name, for `expected-failure` and `unexpected-pass`.
    /// The cell is `not-run` through trouble with the machine, so the run is incomplete.
    bool setup_error = false;
    std::shared_ptr<const Failure> failure;  ///< Set if and only if the verdict is a failure.
};

}  // namespace miscue
