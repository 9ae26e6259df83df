// Literals and constant expressions.
#pragma once

#include <cstdint>
#include <optional>

#include "simulator/ptx/syntax/lexer.hpp"
#include "simulator/ptx/syntax/tree.hpp"

namespace miscue::simulator::ptx {

/// Gives a term of kind `integer`, `f32` or `f64`.
Term parse_constant(Lexer& lexer);
std::uint64_t parse_integer(Lexer& lexer);
/// One integer literal of at most 32 bits, with no operators.
std::uint32_t parse_count(Lexer& lexer);
/// The `+ 4` or `- 4` after a name, or 0 if there is none.
std::uint64_t parse_offset(Lexer& lexer);

/// The bits of a literal as a value of this width. Nothing if it cannot be one.
std::optional<std::uint64_t> literal_bits(const Term& literal, unsigned bits, bool is_float);

}  // namespace miscue::simulator::ptx
