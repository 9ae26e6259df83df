#include "runner/scan/blame.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "base/support/error.hpp"
#include "base/support/files.hpp"
#include "runner/program/build_answer.hpp"
#include "runner/program/controls.hpp"
#include "runner/program/diagnostics.hpp"

namespace miscue {
namespace {

/// The arch that the failing step worked on, or one of the command's if it worked on all.
Arch failing_arch(const ToolkitAttempt& own) {
    const Words& commands = own.attempt.failed->commands;
    const Words& known = own.toolkit->toolkit().archs;
    const Words named = archs_of(own.attempt.targets);
    for (auto command = commands.rbegin(); command != commands.rend(); ++command) {
        for (const std::string_view mark :
             {"-arch=sm_", "-arch compute_", "-D__CUDA_ARCH__=", "-D__CUDA_ARCH_LIST__="}) {
            const std::size_t at = command->find(mark);
            if (at == std::string::npos) continue;
            const long number = std::strtol(&(*command)[at + mark.size()], nullptr, 10);
            const std::string plain =
                fmt::format("sm_{}", mark.starts_with("-D") ? number / 10 : number);
            // The command may ask for it with a suffix.
            const auto same = std::ranges::find_if(named, [&](const std::string& arch) {
                return arch.substr(0, arch.find_last_of("0123456789") + 1) == plain;
            });
            return parse_arch(same != named.end() ? *same : plain, known);
        }
    }
    throw UsageError("nvcc's steps name no arch");
}

/// Builds the file as `miscue check` would, for the failing arch alone, and asks the controls.
BuildBlame blame_refusal(const ProjectFile& file, const ToolkitAttempt& own,
                         const std::vector<Toolkit>& accepting, Seconds time_limit) {
    const TempFolder folder;
    Program program{
        .folder = folder.path(),
        .files = {file.source},
        .flags = with_macro_header(without_toolkit_headers(file.flags.words), file, folder.path())};
    for (const CodeTarget& target : own.attempt.targets) program.flags.push_back(target.flag());
    const Arch arch = failing_arch(own);
    ProgramBuilder builder(program, own.toolkit->toolkit(), arch, 1, time_limit);
    const std::optional<FailedBuild>& again = builder.objects({}).failed;
    if (!again || signature_of(*again) != signature_of(*own.attempt.failed)) {
        return {
            .evidence = {fmt::format("a plain build for {} alone does not fail so", arch.name())},
            .confirmation = Confirmation::inconclusive};
    }
    const Answer answer = answer_for_failed_build(builder, *again, accepting, false);
    BuildBlame blame{answer.blame, answer.evidence, Confirmation::confirmed};
    // The caller names the toolkits, since it knows of more than were asked here.
    std::erase_if(blame.evidence,
                  [](const std::string& line) { return contains(line, "with nvcc "); });
    if (blame.blame == Blame::source && blame.evidence.empty()) {
        blame.evidence.emplace_back("nothing shows that the code is valid for this toolkit");
    }
    return blame;
}

/// A slow build is nvcc's fault only if another toolkit does the same work far more quickly.
BuildBlame blame_timeout(const ToolkitAttempt& own, const std::vector<ToolkitAttempt>& all,
                         Seconds time_limit) {
    for (const auto& [toolkit, attempt] : all) {
        if (attempt.measures && attempt.targets == own.attempt.targets &&
            attempt.wall_time < time_limit / 4) {
            return {own.attempt.failed->failure.stage,
                    {fmt::format("nvcc {} needs less than a quarter of the {:g} s allowed",
                                 toolkit->toolkit().name, time_limit.count())}};
        }
    }
    return {
        .evidence = {fmt::format("no control is far quicker; the limit of {:g} s may be too low",
                                 time_limit.count())}};
}

BuildBlame blame_by_kind(const ProjectFile& file, const ToolkitAttempt& own,
                         const std::vector<ToolkitAttempt>& all, Seconds time_limit) {
    const FailedBuild& failed = *own.attempt.failed;
    if (failed.failure.kind == BuildFailure::Kind::crash) {
        return {failed.failure.stage,
                {"it failed twice, with no sign of trouble with the machine"},
                Confirmation::confirmed};
    }
    if (failed.failure.kind == BuildFailure::Kind::timeout)
        return blame_timeout(own, all, time_limit);
    if (!missing_header_in(main_error_of(failed)).empty()) {
        return {.evidence = {"the header was removed from this toolkit, or is not installed"}};
    }
    std::vector<Toolkit> accepting;
    for (const auto& [toolkit, attempt] : all) {
        if (attempt.measures) accepting.push_back(toolkit->toolkit());
    }
    try {
        return blame_refusal(file, own, accepting, time_limit);
    } catch (const Error& error) {
        return {.evidence = {fmt::format("the controls could not be run: {}", error.what())}};
    }
}

}  // namespace

BuildBlame blame_failed_build(const ProjectFile& file, const ToolkitAttempt& own,
                              const std::vector<ToolkitAttempt>& all, Seconds time_limit) {
    BuildBlame blame = blame_by_kind(file, own, all, time_limit);
    ToolkitOpinions others;
    for (const auto& [toolkit, attempt] : all) {
        if (toolkit == own.toolkit) continue;
        const std::string& name = toolkit->toolkit().name;
        if (attempt.measures && attempt.lacking_archs.empty()) others.accepting.push_back(name);
        if (attempt.failed) others.failing.push_back(name);
    }
    for (std::string& line : others.evidence()) blame.evidence.push_back(std::move(line));
    return blame;
}

}  // namespace miscue
