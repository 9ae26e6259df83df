#include "runner/cli/commands.hpp"

namespace miscue {

Subcommand nightly_subcommand() {
    return {};
}

}  // namespace miscue
