// Reads the folder that `run`, `scan`, `fuzz` or `merge` wrote.
#pragma once

#include <filesystem>

#include "base/results/run_record.hpp"

namespace miscue {

/// Changes nothing on disk. Throws `UsageError`, naming the file, if one is missing, damaged, cut
/// off or of a newer format. Each finding's exhibit is put back on its example cell.
RunRecord read_run(const std::filesystem::path& folder);

/// As `read_run`, but also takes a folder that has `results.jsonl` without `run.json`, unless it
/// bears the mark of a killed run. Such results count as whole, with a warning.
RunRecord read_run_or_results(const std::filesystem::path& folder);

/// Whether the folder is that of a run which was killed, or is still going.
bool is_unfinished_run(const std::filesystem::path& folder);

}  // namespace miscue
