#pragma once

#include "base/results/comparison.hpp"
#include "runner/cli/subcommand.hpp"

namespace miscue {

constexpr ExitCode exit_code_of(Decision decision) {
    if (decision == Decision::undecided) return ExitCode::could_not_run;
    return decision == Decision::go ? ExitCode::nothing_wrong : ExitCode::something_wrong;
}

}  // namespace miscue
