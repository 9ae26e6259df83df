// Past runs, in SQLite. Every function throws `UsageError`, naming the file and leaving it as it
// is, if the database is damaged or of a newer format.
#pragma once

#include <filesystem>

#include "base/results/run_record.hpp"
#include "base/results/trend.hpp"

namespace miscue {

/// Creates the database if need be. A run that is there already is not added again.
void record_run(const std::filesystem::path& database, const RunRecord& run);

/// The runs of this one's kind, up to and including it.
Trend trend_up_to(const std::filesystem::path& database, const RunRecord& run);

}  // namespace miscue
