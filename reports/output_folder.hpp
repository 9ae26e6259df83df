#pragma once

#include <filesystem>
#include <vector>

#include "base/results/comparison.hpp"
#include "base/results/finding.hpp"
#include "base/results/run_record.hpp"
#include "base/results/trend.hpp"
#include "base/support/descriptor.hpp"

namespace miscue {

/// It lies beside `results.jsonl` until the run ends, which tells a killed run from results that
/// were kept or made on their own.
inline constexpr const char* unfinished_file = "results.unfinished";

/// The files of one run. Every function throws `SetupError` if it cannot write.
class OutputFolder {
public:
    /// Replaces the files of an earlier run, and no others. Throws `UsageError` if a run that is
    /// still going has the folder, or its results are of a newer format.
    explicit OutputFolder(std::filesystem::path folder);

    /// The verdict is in `results.jsonl` when this returns.
    void add(const Result& result);

    /// Writes the files that need all the verdicts: the pages too, and under `repro/` the source of
    /// each finding, unless its exhibit names a file that is in the folder already.
    void finish(const RunRecord& run, const std::vector<Finding>& findings,
                const Comparison* comparison = nullptr, const Trend* trend = nullptr) const;

private:
    std::filesystem::path folder_;
    std::filesystem::path results_path_;
    Descriptor results_;
    off_t whole_lines_end_ = 0;
};

}  // namespace miscue
