#include "runner/cli/commands.hpp"

namespace miscue {

Subcommand pack_subcommand() {
    return {};
}

}  // namespace miscue
