#pragma once

#include <string>
#include <string_view>

#include "base/support/error.hpp"
#include "base/support/text.hpp"

namespace miscue {

/// The candidate that needs the fewest edits, ignoring case; the first of equals. Empty if there
/// are no candidates.
std::string nearest_name(std::string_view name, const Words& candidates);

/// The error ``unknown <what> `<name>` ``, with the nearest candidate as its help.
UsageError unknown_name(std::string_view what, std::string_view name, const Words& candidates,
                        std::string location = {});

}  // namespace miscue
