// What `miscue history` prints. docs/history.md describes it.
#pragma once

#include <string>
#include <vector>

#include "base/results/past_run.hpp"

namespace miscue {

std::string past_runs_text(const std::vector<PastRun>& runs);
std::string story_text(const Story& story);

/// Each is one object on one line.
std::string past_runs_json(const std::vector<PastRun>& runs);
std::string story_json(const Story& story);

}  // namespace miscue
