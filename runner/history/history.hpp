// Past runs, in SQLite. Every function throws `UsageError`, naming the file and leaving it as it
// is, if the database is damaged or of a newer format.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "base/results/past_run.hpp"
#include "base/results/run_record.hpp"
#include "base/results/trend.hpp"

namespace miscue {

/// `miscue/history.db` under `XDG_STATE_HOME`, for commands that need a history and were given
/// none.
std::filesystem::path default_history();

/// Creates the database if need be. A run that is there already is not added again, and gives
/// false. One that does not say when it started is filed under `undated`, or else under now.
bool record_run(const std::filesystem::path& database, const RunRecord& run,
                const std::string& undated = {});

/// Throws what `record_run` would for a bad file, so that a long run can fail before it starts.
void check_history(const std::filesystem::path& database);

/// The runs of this one's kind, up to and including it, whether or not it was recorded.
Trend trend_up_to(const std::filesystem::path& database, const RunRecord& run);

/// Oldest first.
std::vector<PastRun> past_runs(const std::filesystem::path& database);

/// `subject` is a signature, a case, or `CASE[:TOOLKIT[:PROFILE[:ARCH]]]`. Throws `UsageError` if
/// no run knows it.
Story story_of(const std::filesystem::path& database, const std::string& subject);

}  // namespace miscue
