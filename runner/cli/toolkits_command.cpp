#include "runner/cli/commands.hpp"

namespace miscue {

Subcommand toolkits_subcommand() {
    return {};
}

}  // namespace miscue
