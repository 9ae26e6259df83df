// `report.html` and `summary.md`, which docs/page.md describes.
#pragma once

#include <filesystem>
#include <vector>

#include "base/results/comparison.hpp"
#include "base/results/finding.hpp"
#include "base/results/run_record.hpp"
#include "base/results/trend.hpp"

namespace miscue {

inline constexpr const char* page_file = "report.html";
inline constexpr const char* summary_file = "summary.md";

/// Writes just those two files, and creates the folder if need be. `findings` are those of `run`,
/// which is the comparison's new side or holds both sides. Of a comparison without `old_name`, only
/// the decision and why are used. Throws `SetupError` if it cannot write.
void write_pages(const std::filesystem::path& folder, const RunRecord& run,
                 const std::vector<Finding>& findings, const Comparison* comparison = nullptr,
                 const Trend* trend = nullptr);

}  // namespace miscue
