#include "runner/cli/commands.hpp"

namespace miscue {

Subcommand bisect_subcommand() {
    return {};
}

}  // namespace miscue
