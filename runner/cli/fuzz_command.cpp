#include "runner/cli/commands.hpp"

namespace miscue {

Subcommand fuzz_subcommand() {
    return {};
}

}  // namespace miscue
