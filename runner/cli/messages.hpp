// The one way to tell the user of an error or a warning. Both go to standard error, after what
// standard output holds so far, and with control characters made harmless.
#pragma once

#include <string>

#include "base/support/error.hpp"

namespace miscue {

void print_error(const Error& error);
void print_warning(const std::string& warning);

}  // namespace miscue
