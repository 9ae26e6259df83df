#include "runner/stored/stored_run.hpp"

#include <algorithm>
#include <map>

#include <fmt/core.h>

#include "base/results/finding.hpp"
#include "base/results/observation.hpp"
#include "base/support/error.hpp"
#include "base/support/files.hpp"
#include "base/support/text.hpp"
#include "reports/output_folder.hpp"
#include "runner/stored/stored_fields.hpp"

namespace miscue {
namespace {

using stored::Json;

void require_finished_run(const fs::path& folder) {
    constexpr const char* help = "name a folder that `run`, `scan`, `fuzz` or `merge` wrote";
    std::error_code error;
    if (!fs::is_directory(folder, error)) {
        throw UsageError(error
                             ? fmt::format("cannot read `{}`: {}", folder.string(), error.message())
                             : fmt::format("`{}` is not a folder", folder.string()),
                         help);
    }
    if (is_unfinished_run(folder)) {
        throw UsageError(
            fmt::format("the run in `{}` did not finish: it has `results.jsonl` but no `run.json`",
                        folder.string()),
            "it was killed or is still going, so its results may be cut off; repeat it, or wait");
    }
    if (!fs::exists(folder / "run.json", error) && !error) {
        throw UsageError(fmt::format("`{}` holds no run: it has no `run.json`", folder.string()),
                         help);
    }
}

std::vector<Result> read_results(const fs::path& file, std::size_t count) {
    constexpr std::size_t shortest_line = 80;
    std::vector<Result> results;
    std::error_code error;
    const std::size_t bytes = fs::file_size(file, error);
    if (!error) results.reserve(std::min(count, bytes / shortest_line));
    stored::read_object_lines(
        file, [&](Json& object) { results.push_back(stored::result_from(object)); });
    if (results.size() != count) {
        stored::throw_damaged(file, results.size() < count ? "cut off" : "damaged",
                              fmt::format("it has {}, and `run.json` counts {}",
                                          count_of(results.size(), "cell"), count));
    }
    return results;
}

const Result* example_of(const Finding& finding, Json& object) {
    const auto stored_example = object.find("example");
    if (stored_example == object.end()) return finding.example;
    const std::string name = cell_name(stored::cell_from(*stored_example));
    const auto found =
        std::ranges::find(finding.cells, name, [](const Result* cell) { return cell_name(*cell); });
    return found != finding.cells.end() ? *found : finding.example;
}

void restore_exhibits(const fs::path& file, std::vector<Result>& results) {
    std::map<std::string, Finding> unseen;
    for (Finding& finding : group_findings(results)) {
        Finding& slot = unseen[finding.signature];
        slot = std::move(finding);
    }
    const auto restore = [&](Json& object) {
        const auto finding = unseen.extract(stored::required_text(object, "signature"));
        const auto exhibit = stored::exhibit_from(object);
        if (!finding || !exhibit) return;
        Result& example = results[example_of(finding.mapped(), object) - results.data()];
        Failure failure = *example.failure;
        failure.exhibit = exhibit;
        example.failure = std::make_shared<const Failure>(std::move(failure));
    };
    stored::read_object_lines(file, restore, "cells");
    if (!unseen.empty()) {
        stored::throw_damaged(file, "cut off",
                              fmt::format("it lacks the finding `{}`, which `results.jsonl` has",
                                          unseen.begin()->first));
    }
}

/// The rest of the record is what the cells show.
RunRecord read_results_alone(const fs::path& folder) {
    RunRecord run{.warnings = {fmt::format(
                      "`{}` has no `run.json`, so nothing shows that its results are complete",
                      folder.string())}};
    Words toolkits;
    stored::read_object_lines(folder / "results.jsonl", [&](Json& object) {
        const Result& cell = run.results.emplace_back(stored::result_from(object));
        add_once(toolkits, cell.toolkit);
        add_once(run.profiles, cell.profile);
        add_once(run.archs, cell.arch);
        if (cell.measures) run.kind = "scan";
    });
    std::ranges::sort(toolkits, is_older_toolkit);
    for (const std::string& toolkit : toolkits) run.toolkits.push_back({.name = toolkit});
    run.planned_cells = run.results.size();
    return run;
}

}  // namespace

bool is_unfinished_run(const fs::path& folder) {
    std::error_code error;
    return fs::exists(folder / "results.jsonl", error) && !fs::exists(folder / "run.json", error);
}

RunRecord read_run(const fs::path& folder) {
    require_finished_run(folder);
    RunRecord run;
    std::size_t count = 0;
    stored::read_object(folder / "run.json", [&](Json& object) {
        count = stored::required_count(object, "cells");
        run = stored::run_from(object);
    });
    run.results = read_results(folder / "results.jsonl", count);
    restore_exhibits(folder / "findings.jsonl", run.results);
    return run;
}

RunRecord read_run_or_results(const fs::path& folder) {
    std::error_code error;
    const bool is_alone = is_unfinished_run(folder) && !fs::exists(folder / unfinished_file, error);
    return is_alone ? read_results_alone(folder) : read_run(folder);
}

}  // namespace miscue
