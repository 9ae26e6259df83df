// Which forms of instructions a GPU has confirmed. See docs/sass.md.
#pragma once

#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "simulator/sass/syntax/statement.hpp"
#include "simulator/sass/tables/archs.hpp"

namespace miscue::simulator::sass {

/// What must be established before a statement may run: its mnemonic with the count of its
/// operands (`ISETP.GE.U32.AND/5`), and the kind of each operand in its place (`ISETP/5#3:UR`).
std::vector<std::string> traits_of(const Statement& statement, const ArchFacts& arch);

bool is_established(const std::string& trait);

/// Each line of a table holds a stem, and then the endings that it takes.
std::set<std::string> traits_in_table(std::string_view table);

}  // namespace miscue::simulator::sass
