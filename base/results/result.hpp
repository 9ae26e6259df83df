#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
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

/// An output that is an image or a volume, or the part of it that holds the first difference.
struct Picture {
    std::string buffer;
    std::array<std::uint32_t, 3> size{};  ///< Along x, y and z; x runs fastest.
    std::vector<double> expected;
    std::vector<double> actual;
};

/// What the reports show of a finding's example. Only `findings.jsonl` stores it.
struct Exhibit {
    std::string source;  ///< The text of the case.
    std::string repro;   ///< A path under the run's folder; empty if there is none.
    std::vector<Picture> pictures;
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
    std::shared_ptr<const Exhibit> exhibit;
};

struct KernelResources {
    std::string kernel;
    std::string arch;
    std::uint64_t registers = 0;
    std::uint64_t spill_bytes = 0;
    std::uint64_t stack_bytes = 0;
    std::uint64_t shared_bytes = 0;
};

/// What a scanned file costs.
struct BuildMeasures {
    double cpu_seconds = 0;
    std::vector<KernelResources> kernels;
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
    std::shared_ptr<const BuildMeasures> measures;  ///< Set by `scan` for a file that builds.
};

}  // namespace miscue
