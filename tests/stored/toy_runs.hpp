// Small runs, made by hand.
#pragma once

#include <map>
#include <string>
#include <vector>

#include <fmt/core.h>
#include <gmock/gmock.h>

#include "base/support/error.hpp"
#include "base/support/files.hpp"
#include "base/support/text.hpp"
#include "reports/output_folder.hpp"

namespace miscue::test {

inline const fs::path old_release_runs = fs::path(MISCUE_SOURCE_DIR) / "tests/stored/release-0.1";

inline Result passing(const std::string& name, const std::string& toolkit,
                      EngineKind engine = EngineKind::gpu) {
    return {name, "toy", toolkit, "default", "sm_90", engine, Verdict::pass};
}

inline Result failing(Result cell, Verdict verdict, const std::string& signature,
                      const Exhibit* exhibit = nullptr) {
    cell.verdict = verdict;
    cell.reason = "it went wrong";
    cell.failure = std::make_shared<const Failure>(Failure{
        .signature = signature,
        .blame = Blame::cicc,
        .command = "miscue run",
        .exhibit = exhibit != nullptr ? std::make_shared<const Exhibit>(*exhibit) : nullptr});
    return cell;
}

inline Result wrong(const std::string& name, const std::string& toolkit,
                    EngineKind engine = EngineKind::gpu) {
    return failing(passing(name, toolkit, engine), Verdict::wrong_result,
                   fmt::format("wrong-result:{}", name));
}

inline Result flaky(const std::string& name, const std::string& toolkit) {
    return failing(passing(name, toolkit), Verdict::flaky, fmt::format("flaky:{}", name));
}

inline constexpr const char* crash_signature = "compiler-crash:cicc:SIGSEGV";

inline Result crashing(const std::string& name, const std::string& toolkit,
                       const Exhibit* exhibit = nullptr) {
    return failing(passing(name, toolkit, EngineKind::none), Verdict::compiler_crash,
                   crash_signature, exhibit);
}

inline Result untested(const std::string& name, const std::string& toolkit,
                       Verdict verdict = Verdict::not_run) {
    Result cell = passing(name, toolkit, EngineKind::none);
    cell.verdict = verdict;
    cell.reason = "nothing can run it";
    return cell;
}

inline Result on_arch(Result cell, const std::string& arch) {
    cell.arch = arch;
    return cell;
}

inline RunRecord run_of(std::vector<Result> cells, const std::string& started = "") {
    RunRecord run{.started = started, .planned_cells = cells.size(), .results = std::move(cells)};
    Words toolkits;
    for (const Result& cell : run.results) {
        add_once(toolkits, cell.toolkit);
        add_once(run.profiles, cell.profile);
        add_once(run.archs, cell.arch);
    }
    for (const std::string& toolkit : toolkits) run.toolkits.push_back({toolkit, "nvcc", "digest"});
    return run;
}

inline fs::path store(const fs::path& folder, const RunRecord& run) {
    OutputFolder out(folder);
    for (const Result& cell : run.results) out.add(cell);
    out.finish(run, group_findings(run.results));
    return folder;
}

/// Every file under a folder.
inline std::map<fs::path, std::string> contents_of(const fs::path& folder) {
    std::map<fs::path, std::string> files;
    for (const auto& entry : fs::recursive_directory_iterator(folder)) {
        if (entry.is_regular_file()) files[entry.path()] = read_file(entry.path());
    }
    return files;
}

/// The message and the place of the `UsageError` that the action throws.
template <typename Action>
std::string refusal_of(Action action) {
    try {
        action();
    } catch (const UsageError& error) {
        return fmt::format("{} --> {}; {}", error.what(), error.location(), error.help());
    }
    return "nothing was refused";
}

}  // namespace miscue::test
