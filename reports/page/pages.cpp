#include "reports/page/pages.hpp"

#include "base/support/files.hpp"
#include "reports/markdown.hpp"
#include "reports/summary.hpp"

namespace miscue {

void write_pages(const fs::path& folder, const RunRecord& run, const std::vector<Finding>& findings,
                 const Comparison* comparison, const Trend* /*trend*/) {
    create_folders(folder);
    const std::string why = comparison != nullptr ? inline_markdown(comparison->why) + "\n\n" : "";
    write_file_atomically(folder / summary_file, why + fenced(format_summary(run, findings)));
}

}  // namespace miscue
