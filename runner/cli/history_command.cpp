#include "runner/cli/commands.hpp"

namespace miscue {

Subcommand history_subcommand() {
    return {};
}

}  // namespace miscue
