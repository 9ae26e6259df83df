#include "base/support/error.hpp"

#include <system_error>

namespace miscue {

void throw_system_error(const std::string& action, int error_number) {
    throw SetupError("cannot " + action + ": " + std::generic_category().message(error_number));
}

}  // namespace miscue
