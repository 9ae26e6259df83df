// The subcommands. Each has a file, and a row in command_line.cpp.
#pragma once

#include <string>

#include "runner/config/settings.hpp"

namespace miscue {

enum class ExitCode { nothing_wrong = 0, something_wrong = 1, bad_usage = 2, could_not_run = 3 };

struct ListRequest {
    std::string topic;      ///< `cases`, `profiles`, `matrix`, or empty for all three.
    std::string source_of;  ///< A case whose source is wanted instead.
};

ExitCode run_command(const Settings& settings);
ExitCode list_command(const Settings& settings, const ListRequest& request);
ExitCode doctor_command(const Settings& settings);

}  // namespace miscue
