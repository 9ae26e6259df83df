// Gives one launch to every engine, as "Engines and blame" in docs/checking.md lays down.
#pragma once

#include <optional>

#include "runner/check/check.hpp"
#include "runner/check/coverage.hpp"
#include "runner/check/trial.hpp"

namespace miscue {

struct Judgement {
    std::optional<Checked> finding;
    /// The launch could not be judged. Later ones still can.
    std::optional<Answer> hole;
    /// The first floats that contraction or approximation was seen to move.
    std::optional<Answer> float_move;
    /// What the program goes on from, if an engine has run the whole launch as built.
    std::optional<Outcome> result;
    /// The reference's result, if it ran the whole launch. It knows which bytes are unwritten.
    std::optional<Outcome> reference;
    /// The kernel must stay on PTX, as when it leaves addresses in memory that only that engine
    /// knows.
    bool needs_ptx = false;
    /// How long the simulator would need for the whole launch, if only a sample was run.
    Seconds whole_launch{};
};

Judgement judge_launch(LaunchTrial& trial, bool may_use_machine, const CheckOptions& options,
                       Coverage& coverage);

}  // namespace miscue
