#pragma once

#include "tests/cli/sandbox.hpp"

namespace miscue::test {

/// Runs a command of a sandbox with another program in miscue's place.
inline ProcessResult run_instead(const fs::path& program, Command command) {
    command.words.front() = program;
    return run_process(command, Seconds(1500));
}

inline std::string last_line_of(const ProcessResult& result) {
    const std::vector<std::string_view> lines = split(result.output, '\n');
    return lines.empty() ? "" : std::string(lines.back());
}

}  // namespace miscue::test
