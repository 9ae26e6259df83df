// The body of `miscue run`, which other commands call too.
#pragma once

#include <exception>
#include <string>

#include "base/results/run_record.hpp"
#include "runner/cli/subcommand.hpp"
#include "runner/pack/pack.hpp"

namespace miscue {

/// What `run` takes beyond the settings.
struct RunRequest {
    std::string pack;  ///< Stands in for the toolkits and the cases; empty for none.
    Words also;        ///< Globs for more shipped cases, from the full suite.
};

struct FinishedRun {
    RunRecord run;
    bool has_findings = false;
    std::exception_ptr problem;  ///< Why the run gives no assurance, if it gives none.

    /// Throws the problem, unless there are findings.
    [[nodiscard]] ExitCode conclude() const;
};

/// Runs the cells, prints the summary, writes `settings.out` and adds to the history if one is
/// named. Throws `UsageError` and `SetupError` if it cannot start.
FinishedRun perform_run(const Settings& settings, RunRequest request = {});

PackFilter pack_filter_of(const Settings& settings);

Option also_option(Words& globs);

}  // namespace miscue
