#include "runner/program/build_answer.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "base/support/encoding.hpp"
#include "base/support/error.hpp"
#include "base/support/files.hpp"
#include "runner/program/linker.hpp"
#include "runner/program/mistakes.hpp"
#include "runner/program/places.hpp"
#include "runner/program/refusal.hpp"

namespace miscue {
namespace {

/// Throws for a failure that says nothing about the code.
void refuse_flags_and_setup(const FailedBuild& failed, const Diagnostic& error) {
    if (const fs::path file = wide_file_of(failed); !file.empty()) throw wide_text_error(file);
    if (failed.failure.kind != BuildFailure::Kind::rejected) return;
    // A host compiler passes such bytes of a string through, which must not convict nvcc.
    if (mentions(error.text, {"invalid multibyte"})) {
        require_utf8(try_read_file(error.place.file).value_or(""), error.place.file);
    }
    const bool is_linker_flag =
        failed.source.empty() && contains(failed.messages, "unrecognized option");
    if (is_about_flags(failed) || is_linker_flag) {
        throw UsageError(
            "nvcc refuses the flags: " +
            (is_linker_flag ? failed.messages.substr(0, failed.messages.find('\n')) : error.text));
    }
    const std::string header = missing_header_in(error);
    if (header == "cuda_runtime.h" || (is_of_nvidia_library(header) && header.ends_with(".h"))) {
        throw SetupError(fmt::format("the header `{}` is missing", header),
                         "install the library that has it, or name its folder with `-I`");
    }
}

/// The compiler's words from its first error on, without the warnings before it.
std::string excerpt_of(const FailedBuild& failed, const Diagnostic& error) {
    constexpr std::size_t most_lines = 12;
    constexpr std::size_t longest_line = 300;
    const std::vector<std::string_view> lines = split(failed.messages, '\n');
    auto first = std::ranges::find_if(lines, [&](std::string_view line) {
        return contains(line, error.text.empty() ? "\n" : error.text);
    });
    // A crash says what went wrong before it says that it gives up.
    if (first == lines.end() || error.place.file.empty()) {
        first = lines.end() - static_cast<std::ptrdiff_t>(std::min(lines.size(), most_lines));
        if (failed.failure.kind == BuildFailure::Kind::rejected) first = lines.begin();
    }
    Words kept;
    for (auto line = first; line != lines.end() && kept.size() < most_lines; ++line) {
        kept.push_back(printable(line->substr(0, longest_line)));
    }
    return join(kept, "\n");
}

std::string stage_name(Blame stage) {
    switch (stage) {
        case Blame::front_end: return "nvcc's front end";
        case Blame::host_compiler: return "the host compiler";
        case Blame::linker: return "the linker";
        case Blame::undecided: return "nvcc";
        default: return std::string(name_of(stage));
    }
}

std::string summary_of(const Answer& answer, const FailedBuild& failed, const Diagnostic& error) {
    const BuildFailure& failure = failed.failure;
    const std::string stage = stage_name(failure.stage);
    if (answer.cause == "timeout") return stage + " ran past the time limit";
    if (answer.cause == "crash") {
        return stage +
               (failure.signal.empty() ? " failed internally" : " died by " + failure.signal) +
               (error.text.empty() ? "" : ": " + error.text);
    }
    if (answer.blame == Blame::source) return error.text;
    if (answer.cause == "bad-host-code") {
        return "the host code that nvcc generated does not compile: " + error.text;
    }
    return fmt::format("{} refuses {}: {}", stage,
                       answer.blame == Blame::undecided ? "code that may be valid" : "valid code",
                       error.text);
}

std::string next_step_of(const Answer& answer, const Ruling& ruling) {
    const Words& accepting = ruling.toolkits.accepting;
    Words ways;
    if (!ruling.guilty_flag.empty()) ways.push_back("leave out `" + ruling.guilty_flag + "`");
    if (!answer.workaround.empty()) ways.push_back("add `" + join(answer.workaround, " ") + "`");
    if (!accepting.empty()) ways.push_back("build with nvcc " + accepting.back());
    const std::string way_round = join(ways, ", or ");
    if (answer.blame == Blame::source) {
        return "mend the error" + (ways.empty() ? "" : ", or " + way_round);
    }
    if (answer.blame == Blame::undecided) {
        if (!ways.empty()) return way_round + "; the release notes may name the change";
        return answer.cause == "timeout"
                   ? "allow more time, or look for templates or unrolling that grow without bound"
                   : "try other toolkits: one that accepts the code would show whose fault it is";
    }
    const char* maker = answer.blame == Blame::host_compiler ? "the compiler's makers" : "NVIDIA";
    return fmt::format(
        "{}; report the fault to {}",
        ways.empty() ? "try another toolkit, or write the code another way" : way_round, maker);
}

Ruling rule_on_breakdown(const FailedBuild& failed, const Controls& controls) {
    const Blame stage = failed.failure.stage;
    if (failed.failure.kind == BuildFailure::Kind::crash) {
        return {.blame = stage,
                .cause = "crash",
                .evidence = {"it failed twice, with no sign of trouble with the machine"},
                .toolkits = controls.ask_toolkits(true)};
    }
    // A slow build is nvcc's fault only if another is far quicker.
    Ruling ruling{.blame = stage, .cause = "timeout", .toolkits = controls.ask_toolkits(false)};
    if (!ruling.toolkits.accepting.empty()) {
        ruling.evidence.emplace_back("another toolkit needs less than a quarter of that time");
    } else {
        ruling.blame = Blame::undecided;
        ruling.evidence.emplace_back("no control shows that the code can be built in less time");
    }
    return ruling;
}

}  // namespace

Answer answer_for_failed_build(ProgramBuilder& builder, const FailedBuild& failed,
                               const std::vector<Toolkit>& controls, bool seeks_workaround) {
    const Diagnostic error = main_error_of(failed);
    refuse_flags_and_setup(failed, error);
    const bool is_refusal = failed.failure.kind == BuildFailure::Kind::rejected;
    const std::optional<Mistake> mistake =
        is_refusal ? recognise_mistake(builder, failed) : std::nullopt;
    const Controls others(builder, failed, controls);

    // Only a symbol that the linker misses might be nvcc's fault all the same.
    const bool is_certain = mistake && (mistake->cause != "link-error" || !failed.source.empty());
    Ruling ruling{.cause = mistake ? mistake->cause : ""};
    if (!is_certain) {
        ruling = is_refusal ? rule_on_refusal(builder, failed, others)
                            : rule_on_breakdown(failed, others);
    }

    Answer answer{
        .blame = ruling.blame,
        .cause = ruling.cause,
        .verdict = failed.failure.verdict(),
        .signature = signature_of(failed),
        .location = {.place = mistake ? mistake->place : place_of_failure(builder, failed)},
        .evidence = ruling.evidence,
        .not_covered = {"nothing ran, since the program does not build"},
        .excerpt = excerpt_of(failed, error)};
    if (!builder.flags().last_phase.empty()) answer.not_covered.clear();
    if (answer.location.place.file.empty()) answer.location.place = {failed.source};
    for (std::string& line : ruling.toolkits.evidence()) answer.evidence.push_back(std::move(line));

    const bool is_compilers = answer.blame != Blame::source && answer.blame != Blame::undecided;
    if (is_compilers && seeks_workaround && ruling.guilty_flag.empty()) {
        answer.workaround = others.find_workaround(answer.blame);
    }
    const bool is_explained = mistake && answer.blame == Blame::source;
    answer.summary = is_explained ? mistake->explanation : summary_of(answer, failed, error);
    answer.next_step = is_explained ? mistake->fix : next_step_of(answer, ruling);
    if (is_explained && answer.cause != "link-error") {
        answer.signature = fmt::format("{}:{}:{}", name_of(answer.verdict),
                                       name_of(failed.failure.stage), answer.cause);
    }
    return answer;
}

}  // namespace miscue
