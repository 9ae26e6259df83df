#include "runner/scan/verdicts.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "base/support/encoding.hpp"
#include "base/support/files.hpp"
#include "runner/program/diagnostics.hpp"
#include "runner/program/linker.hpp"

namespace miscue {
namespace {

/// Whether the header belongs to a part of CUDA that is installed on its own.
bool is_of_a_missing_package(const fs::path& header, const ScannedToolkit& toolkit) {
    if (header.has_parent_path()) return !toolkit.has_header_folder(*header.begin());
    const Words core{
        "cuda.h",         "cuda_runtime.h", "cuda_runtime_api.h", "cuda_profiler_api.h",
        "cudaProfiler.h", "nvToolsExt.h",   "nvToolsExtCuda.h",   "nvvm.h"};
    return is_of_nvidia_library(header) || std::ranges::count(core, header.native()) > 0;
}

/// A missing header is a failure only where it looks like one that this toolkit has removed.
std::string header_problem(const ToolkitAttempt& own, const std::vector<ToolkitAttempt>& all) {
    const std::string header = missing_header_in(main_error_of(*own.attempt.failed));
    if (header.empty()) return {};
    const bool builds_elsewhere = std::ranges::any_of(
        all, [](const ToolkitAttempt& other) { return other.attempt.measures != nullptr; });
    const bool is_package = is_of_a_missing_package(header, *own.toolkit);
    if (builds_elsewhere && !is_package) return {};
    return fmt::format("the header `{}` is missing; {}", header,
                       builds_elsewhere || is_of_nvidia_library(header)
                           ? "install the library that has it beside this toolkit"
                           : "if it is generated, build the project first");
}

std::shared_ptr<const Exhibit> exhibit_of(const ProjectFile& file) {
    constexpr std::size_t longest = std::size_t{256} << 10;
    std::string text = try_read_file(file.source).value_or("");
    if (text.size() > longest) text = fmt::format("{}\n// [...]\n", text.substr(0, longest));
    return std::make_shared<const Exhibit>(Exhibit{.source = printable(without(text, "\r"))});
}

/// The stage's complaint, with the place by its name in the project.
std::string failure_reason(const ProjectFile& file, const FailedBuild& failed) {
    BuildFailure failure = failed.failure;
    const Diagnostic error = main_error_of(failed);
    if (failure.kind == BuildFailure::Kind::timeout) return failure.reason();
    if (const fs::path wide = wide_file_of(failed); !wide.empty()) {
        return printable(wide_text_error(wide).what());
    }
    failure.message = error.text;
    if (error.place.line == 0) return failure.reason();
    const std::string place = error.place.file == file.source ? file.path : error.place.file;
    return fmt::format("{} ({}:{})", failure.reason(), place, error.place.line);
}

class AttemptJudge {
public:
    AttemptJudge(const ProjectFile& file, const ToolkitAttempt& own)
        : file_(file),
          attempt_(own.attempt),
          cell_{.case_name = file.name,
                .family = file.family,
                .toolkit = own.toolkit->toolkit().name,
                .profile = file.profile,
                .arch = file.arch} {}

    Result untested(Verdict verdict, const std::string& reason) {
        cell_.verdict = verdict;
        cell_.reason = printable(reason);
        return cell_;
    }

    Result setup_error(const std::string& reason) {
        cell_.setup_error = true;
        return untested(Verdict::not_run, reason);
    }

    Result failed(Verdict verdict, const FailedBuild& build, const BuildBlame& blame,
                  const std::string& rerun_command) {
        cell_.verdict = verdict;
        cell_.reason = failure_reason(file_, build);
        if (!attempt_.lacking_archs.empty()) cell_.reason += fmt::format("; also, {}", lack());
        const std::string signature = signature_of(build);
        cell_.failure = std::make_shared<const Failure>(Failure{
            .signature = verdict == Verdict::flaky ? fmt::format("flaky:{}", signature) : signature,
            .blame = blame.blame,
            .evidence = join(blame.evidence, "; "),
            .confirmation = blame.confirmation,
            .log = printable(
                fmt::format("$ {}\n{}", shell_command(attempt_.command), build.failure.log)),
            .command = rerun_command,
            .exhibit = exhibit_of(file_)});
        return cell_;
    }

    /// For a file that built, or for which the toolkit has no arch at all.
    Result without_failure() {
        cell_.measures = attempt_.measures;
        if (attempt_.lacking_archs.empty()) {
            cell_.verdict = Verdict::pass;
            return cell_;
        }
        if (!attempt_.measures) return untested(Verdict::unsupported, lack());
        return untested(Verdict::unsupported, fmt::format("{}; the file builds for {}", lack(),
                                                          join(archs_of(attempt_.targets), ", ")));
    }

private:
    [[nodiscard]] std::string lack() const {
        return fmt::format("nvcc {} does not support {}", cell_.toolkit,
                           join(attempt_.lacking_archs, ", "));
    }

    const ProjectFile& file_;
    const Attempt& attempt_;
    Result cell_;
};

}  // namespace

Result judge_attempt(const ProjectFile& file, const ToolkitAttempt& own,
                     const std::vector<ToolkitAttempt>& all, Seconds time_limit,
                     const std::string& rerun_command) {
    AttemptJudge judge(file, own);
    const Attempt& attempt = own.attempt;
    if (!file.other_compiler.empty()) {
        return judge.untested(
            Verdict::not_run,
            fmt::format("the project builds it with `{}`, and not with nvcc itself",
                        file.other_compiler));
    }
    if (!attempt.problem.empty()) return judge.setup_error(attempt.problem);
    if (attempt.unrepeated_crash) {
        return judge.failed(Verdict::flaky, *attempt.unrepeated_crash,
                            {.evidence = {"it built when it was tried again"}}, rerun_command);
    }
    if (!attempt.failed) return judge.without_failure();

    const FailedBuild& failed = *attempt.failed;
    if (failed.failure.kind == BuildFailure::Kind::rejected) {
        if (is_about_flags(failed)) {
            return judge.untested(Verdict::unsupported, fmt::format("nvcc {} refuses the flags: {}",
                                                                    own.toolkit->toolkit().name,
                                                                    main_error_of(failed).text));
        }
        const std::string problem = header_problem(own, all);
        if (!problem.empty()) return judge.setup_error(problem);
    }
    return judge.failed(failed.failure.verdict(), failed,
                        blame_failed_build(file, own, all, time_limit), rerun_command);
}

}  // namespace miscue
