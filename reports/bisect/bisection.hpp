// What `miscue bisect` found. Toolkits go by their names, and releases as `12.3`.
#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include "base/results/answer.hpp"
#include "base/support/text.hpp"

namespace miscue::bisect {

struct ToolkitRow {
    std::string name;
    std::string version;
    std::string nvcc;
    Verdict verdict = Verdict::not_run;
    std::string signature;  ///< Of its most frequent failure; empty if it never failed.
    EngineKind engine = EngineKind::none;
    std::string detail;
    std::size_t tries = 0;
    std::size_t failures = 0;
};

/// A version that counts as neither affected nor clear.
struct Gap {
    std::string version;
    std::string reason;
};

struct AffectedRange {
    std::string first;
    std::string last;
    std::string clear_before;  ///< Empty if no older toolkit is clear.
    std::string clear_after;
    Words unknown;  ///< Between those two.
};

/// One toolkit's PTX, assembled by another's ptxas.
struct Pairing {
    enum class Result { passes, fails, not_tried };

    std::string ptx;
    std::string ptxas;
    Result result = Result::not_tried;
    std::string detail;
};

struct StageCheck {
    enum class Status { confirmed, not_confirmed, not_tried };

    Status status = Status::not_tried;
    std::string summary;
    std::vector<Pairing> pairings;
};

struct GuardAdvice {
    std::string condition;
    Words also_true_on;  ///< Versions between the ends that were not seen to be affected.
    bool true_on_older = false;
    bool true_on_newer = false;
};

struct Finding {
    Answer answer;  ///< For one of the affected toolkits.
    std::string arch;
    Words affected;
    Words flaky;  ///< Those of them that do not show it every time.
    Words clear;
    std::vector<Gap> unknown;
    std::vector<AffectedRange> ranges;
    std::optional<StageCheck> stage;   ///< Only if nvcc is blamed.
    std::optional<GuardAdvice> guard;  ///< Only if the toolkit is, or may be, the cause.
};

struct Bisection {
    Words archs;
    std::vector<ToolkitRow> toolkits;  ///< Oldest first.
    std::vector<Gap> not_tried;
    std::vector<Finding> findings;  ///< By their first affected toolkit.
    Words not_covered;
};

/// Whether the blame lies with one of nvcc's stages, or with the host compiler that it runs.
constexpr bool blames_toolchain(Blame blame) {
    return blame != Blame::source && blame != Blame::floating_point && blame != Blame::none &&
           blame != Blame::undecided;
}

std::string bisection_text(const Bisection& bisection);
std::string bisection_json(const Bisection& bisection);

}  // namespace miscue::bisect
