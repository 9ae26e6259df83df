#pragma once

#include <string>
#include <vector>

#include "runner/scan/blame.hpp"

namespace miscue {

/// The cell of `own`, which is one of the file's attempts in `all`. What the set-up lacks is
/// `unsupported` or `not-run`, and never a failure.
Result judge_attempt(const ProjectFile& file, const ToolkitAttempt& own,
                     const std::vector<ToolkitAttempt>& all, Seconds time_limit,
                     const std::string& rerun_command);

}  // namespace miscue
