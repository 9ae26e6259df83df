// The subcommands. Each has a file, and a row in command_line.cpp.
#pragma once

#include "runner/cli/subcommand.hpp"

namespace miscue {

Subcommand check_subcommand();
Subcommand reduce_subcommand();
Subcommand bundle_subcommand();
Subcommand bisect_subcommand();
Subcommand run_subcommand();
Subcommand scan_subcommand();
Subcommand compare_subcommand();
Subcommand nightly_subcommand();
Subcommand report_subcommand();
Subcommand history_subcommand();
Subcommand fuzz_subcommand();
Subcommand crosscheck_subcommand();
Subcommand pack_subcommand();
Subcommand merge_subcommand();
Subcommand submit_subcommand();
Subcommand toolkits_subcommand();
Subcommand list_subcommand();
Subcommand doctor_subcommand();
Subcommand completion_subcommand();

/// In the order of `miscue --help`.
std::vector<Subcommand> subcommands();

inline constexpr const char* config_help = "Settings; ./miscue.toml by default";

}  // namespace miscue
