#include "runner/cli/commands.hpp"

namespace miscue {

Subcommand scan_subcommand() {
    return {};
}

}  // namespace miscue
