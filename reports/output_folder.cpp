#include "reports/output_folder.hpp"

#include <fcntl.h>
#include <sys/file.h>

#include <cerrno>
#include <fstream>
#include <set>
#include <tuple>

#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include "base/support/error.hpp"
#include "base/support/files.hpp"
#include "base/support/text.hpp"
#include "reports/json_reports.hpp"
#include "reports/junit.hpp"
#include "reports/page/pages.hpp"
#include "reports/repro_files.hpp"

namespace miscue {
namespace {

constexpr const char* junit_file = "junit.xml";
constexpr const char* findings_file = "findings.jsonl";
constexpr const char* run_file = "run.json";
constexpr const char* killed_file = "results.killed.jsonl";

/// This miscue cannot tell which files belong to such a run, nor write it again.
void refuse_newer_results(const fs::path& file) {
    std::error_code ignored;
    if (!fs::is_regular_file(file, ignored)) return;
    std::ifstream stream(file);
    std::string line;
    std::getline(stream, line);
    const auto first = nlohmann::json::parse(line, nullptr, false);
    const auto schema = first.find("schema");
    if (schema == first.end() || !schema->is_number() || *schema <= results_schema) return;
    throw UsageError(fmt::format("`{}` is of a newer format, and is not replaced", file.string()),
                     "remove it, or give another `--out`");
}

/// Adds the whole lines of a killed run to those of the killed runs before it.
void keep_killed_results(const fs::path& results, const fs::path& kept) {
    std::error_code ignored;
    if (!fs::is_regular_file(results, ignored)) return;
    std::string fresh = read_file(results);
    fresh.erase(fresh.rfind('\n') + 1);
    if (fresh.empty()) return;
    const std::string earlier = try_read_file(kept).value_or("");
    const std::vector<std::string_view> earlier_lines = split(earlier, '\n');
    const std::set<std::string_view> known(earlier_lines.begin(), earlier_lines.end());
    std::string all = earlier;
    for (const std::string_view line : split(fresh, '\n')) {
        if (!known.contains(line)) all.append(line).push_back('\n');
    }
    write_file_atomically(kept, all);
}

}  // namespace

OutputFolder::OutputFolder(fs::path folder)
    : folder_(std::move(folder)), results_path_(folder_ / "results.jsonl") {
    create_folders(folder_);
    refuse_newer_results(results_path_);
    results_ =
        Descriptor(::open(results_path_.c_str(), O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, 0666));
    if (!results_) throw_system_error(fmt::format("write `{}`", results_path_.string()), errno);
    if (::flock(results_.get(), LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK) {
        throw UsageError(fmt::format("another run is writing to `{}`", folder_.string()),
                         "give this one its own `--out`");
    }
    std::error_code ignored;
    if (fs::exists(folder_ / unfinished_file, ignored)) {
        keep_killed_results(results_path_, folder_ / killed_file);
    }
    write_file(folder_ / unfinished_file, "");
    std::ignore = ::ftruncate(results_.get(), 0);
    for (const char* stale : {junit_file, findings_file, run_file, page_file, summary_file}) {
        fs::remove(folder_ / stale, ignored);
    }
    remove_repro_files(folder_);
}

void OutputFolder::add(const Result& result) {
    const std::string line = result_line(result);
    try {
        write_all(results_, line, results_path_);
    } catch (const SetupError&) {
        std::ignore = ::ftruncate(results_.get(), whole_lines_end_);
        throw;
    }
    whole_lines_end_ += static_cast<off_t>(line.size());
}

void OutputFolder::finish(const RunRecord& run, const std::vector<Finding>& findings,
                          const Comparison* comparison, const Trend* trend) const {
    const ReproFiles saved(folder_, findings);
    write_file_atomically(folder_ / findings_file, findings_lines(saved.findings()));
    write_file_atomically(folder_ / junit_file, junit_xml(run));
    write_file_atomically(folder_ / run_file, run_json(run));
    std::error_code ignored;
    fs::remove(folder_ / unfinished_file, ignored);
    if (run.results.size() >= run.planned_cells) fs::remove(folder_ / killed_file, ignored);
    write_pages(folder_, run, saved.findings(), comparison, trend);
}

}  // namespace miscue
