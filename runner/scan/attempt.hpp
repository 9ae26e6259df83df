#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "base/results/result.hpp"
#include "runner/program/builder.hpp"
#include "runner/scan/project.hpp"
#include "runner/scan/scanned_toolkit.hpp"

namespace miscue {

/// What one toolkit made of one file.
struct Attempt {
    std::vector<CodeTarget> targets;  ///< Those that were tried.
    Words lacking_archs;
    std::string problem;  ///< With the set-up, which kept it from an answer.
    std::optional<FailedBuild> failed;
    std::optional<FailedBuild> unrepeated_crash;
    std::shared_ptr<const BuildMeasures> measures;  ///< Set if it built.
    Seconds wall_time{};
    double cpu_seconds = 0;
    Words command;  ///< As a person would type it; empty if nvcc was not started.
};

/// Compiles the file for those of its archs that the toolkit has, in a private folder that is gone
/// on return. A crash is repeated. Throws only `Interrupted`.
Attempt attempt_build(const ProjectFile& file, ScannedToolkit& toolkit, Seconds time_limit);

/// `flags`, after one that includes the file's `macro_header`, which is written into `folder`.
Words with_macro_header(Words flags, const ProjectFile& file, const std::filesystem::path& folder);

}  // namespace miscue
