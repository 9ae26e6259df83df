#include "runner/cli/commands.hpp"

namespace miscue {

Subcommand report_subcommand() {
    return {};
}

}  // namespace miscue
