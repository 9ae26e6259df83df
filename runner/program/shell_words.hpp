#pragma once

#include <string_view>

#include "base/support/text.hpp"

namespace miscue {

/// Words as a shell would divide and unquote them. Nothing is expanded, and empty words are left
/// out.
Words shell_words(std::string_view text);

}  // namespace miscue
