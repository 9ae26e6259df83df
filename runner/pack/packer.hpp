// Makes a pack: all that a run of a plan would ask of the toolkits.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "base/results/run_record.hpp"
#include "runner/plan/plan.hpp"
#include "runner/run/run_options.hpp"

namespace miscue {

struct PackOrder {
    const Plan& plan;  ///< Its engines do not matter.
    const std::vector<Toolkit>& toolkits;
    std::filesystem::path manifest_folder;
    std::string suite;
    RunOptions options;
    bool builds_alone = false;  ///< Also each kernel case by itself, to confirm a failure with.
    Words warnings;             ///< For the run to repeat.
    std::function<void(const std::string&)> on_progress;  ///< Called from any thread.
};

struct PackSummary {
    std::size_t failed_builds = 0;  ///< The cells whose verdict is already that.
    Words warnings;
    Costs costs;
};

/// A build that fails is packed as such. Trouble with the machine throws `SetupError` and a mistake
/// in a case `UsageError`; the file is then left as it was.
PackSummary write_pack(const std::filesystem::path& path, const PackOrder& order);

}  // namespace miscue
