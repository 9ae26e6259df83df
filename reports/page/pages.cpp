#include "reports/page/pages.hpp"

#include "base/support/files.hpp"
#include "reports/page/html.hpp"
#include "reports/page/job_summary.hpp"

namespace miscue {

void write_pages(const fs::path& folder, const RunRecord& run, const std::vector<Finding>& findings,
                 const Comparison* comparison, const Trend* trend) {
    const page::Report report(run, findings, comparison, trend, folder);
    create_folders(folder);
    write_file_atomically(folder / summary_file, page::job_summary(report));
    write_file_atomically(folder / page_file, page::html(report));
}

}  // namespace miscue
