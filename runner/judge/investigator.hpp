#pragma once

#include <string>
#include <tuple>

#include "base/support/memo.hpp"
#include "runner/build/unit.hpp"
#include "runner/engine/ptx_engine.hpp"
#include "runner/judge/exhibits.hpp"
#include "runner/judge/trial.hpp"

namespace miscue {

/// A cell that failed when it ran, with all that is needed to run it again.
struct Suspect {
    const Case& source;
    const Recipe& recipe;
    const PreparedCase& prepared;
    const Image& image;  ///< As built with its batch.
    Engine& engine;
    const Trial& trial;
};

/// Finds out whether a failure holds, and whose it is. Thread-safe.
class Investigator {
public:
    Investigator(Compiler& compiler, Seconds launch_time_limit)
        : compiler_(compiler), simulator_(Checkers::unoptimised, launch_time_limit) {}

    /// All of a failure but its command.
    Failure of_run(const Suspect& suspect);

    /// The same for a case that does not build. `alone` is false if it fails only in company.
    Failure of_build(const Case& source, const Recipe& recipe, const BuildFailure& failure,
                     bool alone);

    /// For a failure that needs no investigation.
    std::shared_ptr<const Exhibit> exhibit_of(const Case& source) { return exhibits_.of(source); }

private:
    /// The case alone under `-G`.
    struct Unoptimised {
        Trial simulated;
        Trial on_engine;  ///< On the engine that showed the failure.
    };
    using Setting = std::tuple<const Toolkit*, std::string, Words>;  ///< With arch and flags.

    Trial try_alone(const Suspect& suspect);
    void assign_blame(const Suspect& suspect, Failure& failure);
    const Unoptimised& try_unoptimised(const Suspect& suspect);
    Trial simulate_with_every_variation(const Suspect& suspect, unsigned& passes);

    Compiler& compiler_;
    PtxEngine simulator_;
    Exhibits exhibits_;
    Memo<Setting, Recipe> debug_recipes_;
    Memo<std::tuple<Setting, const Case*, EngineKind>, Unoptimised> unoptimised_;
};

}  // namespace miscue
