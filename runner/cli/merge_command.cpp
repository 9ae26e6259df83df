#include "runner/cli/commands.hpp"

namespace miscue {

Subcommand merge_subcommand() {
    return {};
}

}  // namespace miscue
