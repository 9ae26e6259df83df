#include "runner/cli/commands.hpp"

namespace miscue {

Subcommand submit_subcommand() {
    return {};
}

}  // namespace miscue
