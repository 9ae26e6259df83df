#pragma once

#include <cstdio>
#include <string_view>

namespace miscue {

/// Prints the text. On a terminal, labels that start a line, such as `error:` and `blame:`, are in
/// colour, unless `NO_COLOR` is set or `TERM` is `dumb`.
void print_in_colour(std::FILE* stream, std::string_view text);

}  // namespace miscue
