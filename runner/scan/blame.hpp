#pragma once

#include <string>
#include <vector>

#include "runner/scan/attempt.hpp"

namespace miscue {

/// A file's attempt with one toolkit.
struct ToolkitAttempt {
    ScannedToolkit* toolkit = nullptr;
    Attempt attempt;
};

struct BuildBlame {
    Blame blame = Blame::undecided;
    Words evidence;
    Confirmation confirmation = Confirmation::not_tried;
};

/// Who is at fault for `own`, which failed and is one of `all`. A refusal costs more builds, since
/// it is nvcc's only if a control accepts the code.
BuildBlame blame_failed_build(const ProjectFile& file, const ToolkitAttempt& own,
                              const std::vector<ToolkitAttempt>& all, Seconds time_limit);

}  // namespace miscue
