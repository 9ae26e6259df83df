// Starting nvcc, and reading the steps that it prints under `--dryrun` and `-v`.
#pragma once

#include <filesystem>
#include <string>
#include <string_view>

#include "base/support/process.hpp"

namespace miscue {

/// Runs nvcc in `folder`, which is its TMPDIR too. Of our environment it gets only what finds the
/// host compiler, so no variable can add a flag.
ProcessResult run_nvcc(const std::filesystem::path& nvcc, const Words& arguments,
                       const std::filesystem::path& folder, Seconds time_limit);

/// Runs nvcc for an answer that involves no compiling, such as `--version` or `--dryrun`.
ProcessResult ask_nvcc(const std::filesystem::path& nvcc, const Words& arguments);

struct Transcript {
    explicit Transcript(std::string_view output);

    /// The last value of a variable of nvcc.profile, such as `PATH`; empty if it has none.
    [[nodiscard]] std::string setting(std::string_view name) const;

    /// The first command that runs `tool`; empty if there is none.
    [[nodiscard]] std::string command_of(std::string_view tool) const;

    Words settings;  ///< `NAME=value`.
    Words commands;  ///< Shell text, in order.
    Words messages;  ///< All other lines.
};

/// The program that a command of a transcript runs, as written but without quotes.
std::string program_of(std::string_view command);

/// The same without its folder: `cicc` for `"$CICC_PATH/cicc" --c++17`.
std::string tool_of(std::string_view command);

}  // namespace miscue
