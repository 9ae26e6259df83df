#include "runner/build/failure.hpp"

#include <algorithm>
#include <array>
#include <cctype>
#include <csignal>
#include <cstring>
#include <span>

#include <fmt/core.h>

#include "runner/matrix/nvcc.hpp"

namespace miscue {
namespace {

using Kind = BuildFailure::Kind;

// All in lower case.
constexpr std::array machine_phrases{"no space left on device",
                                     "disk quota exceeded",
                                     "read-only file system",
                                     "input/output error",
                                     "stale file handle",
                                     "internal error: writing file",
                                     "error while writing",
                                     "could not open output file",
                                     "out of memory",
                                     "memory allocation failure",
                                     "std::bad_alloc",
                                     "cannot allocate memory",
                                     "virtual memory exhausted",
                                     "killed signal terminated",
                                     "terminated signal terminated",
                                     "killed (program",
                                     "unable to execute command: killed",
                                     "terminated with signal 9 ",
                                     "terminated with signal 15 ",
                                     "file size limit exceeded",
                                     "cpu time limit exceeded",
                                     "cannot fork",
                                     "resource temporarily unavailable",
                                     "too many open files",
                                     "permission denied",
                                     ": not found",
                                     "command not found",
                                     "error while loading shared libraries",
                                     "linker library load error",
                                     "failed to preprocess host compiler properties",
                                     "unsupported gnu version",
                                     "unsupported clang version",
                                     "nvcc: terminated"};
constexpr std::array crash_phrases{
    "internal compiler error", "internal error", "broken function found",
    "broken module found",     "llvm error",     "assertion failed",
    "terminate called",        "stack smashing"};

/// Signals that come from a limit or from outside, not from a fault in the tool.
constexpr std::array outside_signals{SIGKILL, SIGTERM, SIGINT, SIGHUP, SIGXCPU, SIGXFSZ, SIGPIPE};

/// What `-Xptxas -v` prints says nothing of a failure, and names kernels, which may be called
/// anything.
Words without_resource_usage(Words messages) {
    std::erase_if(messages, [](const std::string& line) {
        return line.starts_with("ptxas info") || line.ends_with(" bytes spill loads");
    });
    return messages;
}

/// Diagnostics quote the source on indented lines, whose words mean nothing here.
Words own_words(const Words& messages) {
    Words lines;
    for (const std::string& line : messages) {
        if (!line.starts_with(' ') && !line.starts_with('\t')) lines.emplace_back(trim(line));
    }
    return lines;
}

/// What the tool itself says in a line, without the user's paths and texts.
std::string tools_words(const std::string& line) {
    const LocatedLine located = split_location(line);
    const std::string lower = lower_case(located.rest);
    const bool is_context = lower.starts_with("in file included") || contains(lower, ": in ") ||
                            contains(lower, ": at global scope") || lower.starts_with("note");
    if (is_context && !lower.starts_with("error") && !contains(lower, "internal")) return {};
    if (lower.starts_with("warning")) return {};
    std::size_t end = lower.find(" in the compilation of");
    if (!contains(lower, "#error -- unsupported")) {
        end = std::min({end, lower.find("static assert"), lower.find("#error")});
    }
    return lower.substr(0, end);
}

std::string line_with(const Words& lines, std::span<const char* const> phrases) {
    for (const std::string& line : lines) {
        const std::string lower = tools_words(line);
        if (contains(lower, "warning")) continue;
        if (std::ranges::any_of(phrases, [&](const char* p) { return contains(lower, p); })) {
            return line;
        }
    }
    return {};
}

/// dash prints only the signal's description; under bash nvcc prints its number.
int fatal_signal(const ProcessResult& result, const Words& lines) {
    if (result.exit.signal != 0) return result.exit.signal;
    constexpr std::string_view mark = "died due to signal ";
    for (const std::string& line : lines) {
        if (const std::size_t at = line.find(mark); at != std::string::npos) {
            return static_cast<int>(std::strtol(line.c_str() + at + mark.size(), nullptr, 10));
        }
        for (int signal = 1; signal <= SIGSYS; ++signal) {
            const std::string description = ::sigdescr_np(signal);
            if (line == description || line == description + " (core dumped)") return signal;
        }
    }
    return 0;
}

/// `nvcc -v` prints each step before it runs, so the last one is the one that failed.
Blame failing_stage(const Transcript& transcript) {
    if (transcript.commands.empty()) return Blame::undecided;
    const std::string tool = tool_of(transcript.commands.back());
    if (tool == "cicc") return Blame::cicc;
    if (tool == "ptxas") return Blame::ptxas;
    if (tool == "cudafe++") return Blame::front_end;
    if (tool == "nvlink" || tool == "fatbinary") return Blame::linker;
    return tool == "rm" ? Blame::undecided : Blame::host_compiler;
}

bool is_located(const std::string& message) {
    return contains(message, "): ");
}

/// What follows the place and the severity in a diagnostic.
std::string_view without_location(std::string_view message) {
    const std::size_t severity = std::min(message.find("error"), message.find("fatal"));
    const std::size_t colon = message.find(':', severity);
    return colon == std::string_view::npos ? message : trim(message.substr(colon + 1));
}

/// Words with a digit in them are numbers, registers or mangled names, which differ between
/// cases with one fault.
std::string without_numbered_words(std::string_view text) {
    const auto in_word = [](unsigned char c) { return std::isalnum(c) != 0 || c == '_'; };
    std::string kept;
    while (!text.empty()) {
        const auto length = std::ranges::find_if_not(text, in_word) - text.begin();
        const std::string_view word = text.substr(0, std::max<std::size_t>(length, 1));
        kept += word.find_first_of("0123456789") == std::string_view::npos ? word : "#";
        text.remove_prefix(word.size());
    }
    return kept;
}

}  // namespace

LocatedLine split_location(std::string_view line) {
    constexpr std::string_view digits = "0123456789";
    for (std::size_t at = line.find_first_of("(:"); at != std::string_view::npos;
         at = line.find_first_of("(:", at + 1)) {
        std::size_t end = line.find_first_not_of(digits, at + 1);
        if (end == at + 1 || end == std::string_view::npos) continue;
        const auto number = static_cast<unsigned>(std::strtoul(&line[at + 1], nullptr, 10));
        if (line[at] == '(') {
            end = line[end] == ')' ? end + 1 : line.size();
        } else if (line[end] == ':' && line.find_first_of(digits, end) == end + 1) {
            end = std::min(line.find_first_not_of(digits, end + 1), line.size());
        }
        if (line.substr(end).starts_with(": ")) {
            return {line.substr(0, at), number, trim(line.substr(end + 2))};
        }
    }
    return {.rest = line};
}

Verdict BuildFailure::verdict() const {
    switch (kind) {
        case Kind::crash: return Verdict::compiler_crash;
        case Kind::rejected: return Verdict::rejected;
        case Kind::timeout: return Verdict::timeout;
        case Kind::unsupported: return Verdict::unsupported;
        case Kind::machine: break;
    }
    return Verdict::not_run;
}

std::string BuildFailure::reason() const {
    const std::string tool(stage == Blame::undecided ? "nvcc" : name_of(stage));
    const std::string said = message.empty() ? "" : ": " + message;
    switch (kind) {
        case Kind::crash:
            return tool + (signal.empty() ? " failed internally" : " died by " + signal) + said;
        case Kind::rejected: return tool + " refused the case" + said;
        case Kind::timeout: return tool + " ran past the time limit";
        case Kind::unsupported: return tool + " refuses even an empty kernel" + said;
        case Kind::machine: break;
    }
    if (signal == "SIGKILL" && said.empty()) {
        return fmt::format("set-up error, {} got SIGKILL, as when memory runs out", tool);
    }
    return "set-up error" + (signal.empty() ? "" : ", " + tool + " got " + signal) + said;
}

std::string BuildFailure::signature() const {
    constexpr std::size_t longest_message = 120;
    Words parts{std::string(name_of(verdict())), std::string(name_of(stage))};
    if (!signal.empty()) parts.push_back(signal);
    if (!message.empty()) {
        const std::string general = without_numbered_words(without_location(message));
        parts.push_back(printable(general.substr(0, longest_message)));
    }
    return join(parts, ":");
}

BuildFailure classify_failure(const ProcessResult& result) {
    constexpr std::size_t longest_log = 4000;
    const Transcript transcript(printable(result.output));
    const Words messages = without_resource_usage(transcript.messages);
    const Words lines = own_words(messages);
    BuildFailure failure{.stage = failing_stage(transcript), .log = join(messages, "\n")};
    if (failure.log.size() > longest_log) {
        failure.log = printable(failure.log.substr(0, longest_log / 2) + "\n[...]\n" +
                                failure.log.substr(failure.log.size() - longest_log / 2));
    }
    if (result.timed_out) {
        failure.kind = Kind::timeout;
        return failure;
    }

    const int signal = fatal_signal(result, lines);
    if (signal != 0) failure.signal = signal_name(signal);
    failure.message = line_with(lines, machine_phrases);
    // These two are the shell's, for a tool that it could not start.
    const bool never_started = result.exit.status == 126 || result.exit.status == 127;
    if (never_started && failure.message.empty() && !lines.empty()) failure.message = lines.back();
    // Between nvcc and the tool is a shell, which may pass a signal on only as its status.
    const int from_outside = signal != 0 ? signal : result.exit.status - 128;
    const bool was_killed = std::ranges::count(outside_signals, from_outside) > 0;
    if (was_killed) failure.signal = signal_name(from_outside);
    if (never_started || !failure.message.empty() || was_killed) {
        failure.kind = Kind::machine;
        return failure;
    }

    failure.message = line_with(lines, crash_phrases);
    if (signal != 0 || !failure.message.empty()) {
        failure.kind = Kind::crash;
    } else {
        failure.message = line_with(lines, std::array{"error", "fatal"});
        // A refusal gives a reason. A tool that fails without one has broken down.
        failure.kind = failure.message.empty() ? Kind::crash : Kind::rejected;
        if (failure.message.empty()) {
            failure.message = lines.empty()
                                  ? fmt::format("exit status {} and no message", result.exit.status)
                                  : lines.front();
        }
    }
    // cicc holds a parser too. Its located errors, other than codegen's, are the front end's.
    if (failure.stage == Blame::cicc && is_located(failure.message) &&
        !contains(failure.message, "(codegen)")) {
        failure.stage = Blame::front_end;
    }
    return failure;
}

}  // namespace miscue
