#include "runner/cli/commands.hpp"

namespace miscue {

Subcommand compare_subcommand() {
    return {};
}

}  // namespace miscue
