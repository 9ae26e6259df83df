#pragma once

#include "runner/cli/subcommand.hpp"

namespace miscue {

/// Parses the arguments, reads miscue.toml, and runs the subcommand. Throws `Error`.
ExitCode dispatch(int argc, const char* const* argv);

}  // namespace miscue
