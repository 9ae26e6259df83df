#include "runner/scan/attempt.hpp"

#include <unistd.h>

#include <fmt/core.h>

#include "base/support/error.hpp"
#include "runner/matrix/host_choice.hpp"
#include "runner/program/workshop.hpp"
#include "runner/scan/resources.hpp"

namespace miscue {
namespace {

void compile_in_workshop(Attempt& attempt, const ProjectFile& file, const ScannedToolkit& toolkit,
                         Seconds time_limit) {
    Words flags = toolkit.with_own_headers(file.flags.words);
    for (const CodeTarget& target : attempt.targets) flags.push_back(target.flag());
    attempt.command = host_compiler_flags(toolkit.toolkit().nvcc, flags);
    attempt.command.insert(attempt.command.begin(), toolkit.toolkit().nvcc);
    attempt.command.insert(attempt.command.end(), flags.begin(), flags.end());
    attempt.command.push_back(file.source);

    Workshop workshop(toolkit.toolkit(), 1, time_limit);
    const fs::path folder = workshop.new_folder();
    Words arguments = workshop.safe_flags(with_macro_header(flags, file, folder));
    const fs::path source = workshop.safe_input(file.source);
    if (source != file.source) {
        const fs::path neighbours = workshop.safe_path(file.source.parent_path());
        arguments.insert(arguments.begin(),
                         fmt::format("-Xcompiler=-iquote{}", neighbours.native()));
    }
    arguments.insert(arguments.end(), {"-Xptxas=-v", source});

    const Clock::time_point start = Clock::now();
    NvccRun run = workshop.run(arguments, folder);
    attempt.wall_time = Clock::now() - start;
    attempt.cpu_seconds = run.cpu_seconds;
    attempt.failed = std::move(run.failed);
    attempt.unrepeated_crash = workshop.unrepeated_crash();
    if (attempt.failed) attempt.failed->source = file.source;
    if (attempt.unrepeated_crash) attempt.unrepeated_crash->source = file.source;
    if (attempt.failed) return;
    // The time for some of the archs cannot be compared with the time for all.
    attempt.measures = std::make_shared<const BuildMeasures>(BuildMeasures{
        attempt.lacking_archs.empty() ? run.cpu_seconds : 0, kernel_resources_in(run.messages)});
}

}  // namespace

Words with_macro_header(Words flags, const ProjectFile& file, const fs::path& folder) {
    if (file.flags.macro_header.empty()) return flags;
    const fs::path header = folder / "miscue_macros.h";
    write_file(header, file.flags.macro_header);
    flags.insert(flags.begin(), fmt::format("-include={}", header.native()));
    return flags;
}

Attempt attempt_build(const ProjectFile& file, ScannedToolkit& toolkit, Seconds time_limit) {
    if (!file.other_compiler.empty()) return {};
    if (!file.problem.empty()) return {.problem = file.problem};
    std::error_code ignored;
    if (!fs::is_regular_file(file.source, ignored)) {
        return {.problem = "the file is missing; if it is generated, build the project first"};
    }
    if (::access(file.source.c_str(), R_OK) != 0) return {.problem = "the file cannot be read"};

    Attempt attempt;
    try {
        attempt.targets = toolkit.usable_targets(file.flags.targets, attempt.lacking_archs);
        if (attempt.targets.empty() && !attempt.lacking_archs.empty()) return attempt;
        compile_in_workshop(attempt, file, toolkit, time_limit);
    } catch (const Error& error) {
        attempt.problem =
            error.help().empty() ? error.what() : fmt::format("{}; {}", error.what(), error.help());
    }
    return attempt;
}

}  // namespace miscue
