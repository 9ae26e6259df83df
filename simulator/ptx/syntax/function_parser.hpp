#pragma once

#include "simulator/ptx/syntax/lexer.hpp"
#include "simulator/ptx/syntax/tree.hpp"

namespace miscue::simulator::ptx {

/// Reads from `.entry` or `.func` to the end of the body, or of the prototype.
Function parse_function(Lexer& lexer, Tree& tree);

/// Reads what follows `.file`.
void parse_file_directive(Lexer& lexer, Tree& tree);

/// Reads what follows `.pragma`, and gives the mask if it is a `used_bytes_mask`, else all ones.
std::uint32_t parse_pragma(Lexer& lexer);

}  // namespace miscue::simulator::ptx
