// Every pass. Each also has a row in table.cpp.
#pragma once

#include "runner/reduce/search/pass.hpp"

namespace miscue::reduce {

using Propose = Proposals(const Tree& tree, const Candidate& candidate);

// preprocessor.cpp
Propose drop_comments, choose_conditional_branches, drop_unused_macros, drop_directives,
    expand_macros;
// declarations.cpp
Propose drop_unused_declarations, drop_declarations, empty_functions, unwrap_scopes,
    drop_qualifiers, inline_aliases, simplify_types;
// statements.cpp
Propose drop_statements, unwrap_statements, drop_needless_braces;
// parameters.cpp
Propose drop_parameters, drop_template_parameters, drop_list_items;
// expressions.cpp
Propose drop_needless_casts, drop_needless_parentheses, keep_operands, use_constants,
    shrink_numbers;
// variables.cpp
Propose inline_variables, merge_variables, join_declarations;
// functions.cpp
Propose inline_functions, drop_results;
// names.cpp
Propose shorten_names, lay_out_text;
// flags.cpp
Propose drop_flags;
// launch.cpp
Propose shrink_shape, shrink_buffers, pack_buffers, shrink_data;
// ptx.cpp
Propose drop_ptx_blocks, drop_ptx_lines, drop_ptx_guards, bypass_ptx_instructions;

}  // namespace miscue::reduce
