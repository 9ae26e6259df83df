// What an `Edit` can do.
#pragma once

#include <cstdint>

#include "fuzz/language/tree/tree.hpp"

namespace miscue::fuzz {

enum class Action : std::uint16_t {
    // On a statement.
    remove,
    keep_only,  ///< Removes every other store to global memory.
    unwrap,     ///< Puts one of its bodies in its place; the argument is that kid's index.
    forward,    ///< Puts a declaration's initialiser in place of the variable.
    redeclare,  ///< Makes an assignment the variable's declaration; or a copy, with zeros.
    scalarise,  ///< Declares a variable for each member.
    inline_call,
    plain_style,  ///< Drops an unroll pragma, or a function's inlining attribute.
    // On an expression.
    output_alone,  ///< Makes it the only output.
    output,        ///< Makes it an output, in place of the store that it is part of.
    hoist,         ///< Puts the node with the argument's id in its place.
    recall,        ///< Puts there a copy of the stored value that has the argument's id.
    constant,
    input,      ///< With the first value that each thread saw, or with an argument of 1 the last.
    parameter,  ///< With the one value that all threads saw.
    zeros,      ///< For the initialiser of an aggregate.
    swap,       ///< The argument is an index into `operations()`.
                // On an input or output. The edit's node is its variable.
    split,      ///< Makes a variable of each member.
                // On a record. The edit's node is its shape.
    drop_field,
    plain_record,
};

/// What one node adds to a program's complexity.
unsigned cost_of(const Tree& tree, const Node& node);
std::uint64_t complexity_of(const Tree& tree);

/// Whether a statement stores straight to global memory.
bool is_output(const Tree& tree, const Node& node);

/// Each of these returns false if it does not apply, and may then have spoilt the tree.
bool unwrap_body(Node& statement, std::size_t kid);
bool forward_definition(Tree& tree, Node& declaration);
bool redeclare_at(Tree& tree, Node& assignment);
bool scalarise_variable(Tree& tree, Node& declaration);
bool split_buffer(Tree& tree, VariableId whole);
bool inline_only_call(Tree& tree, Node& statement);
bool drop_field(Tree& tree, ShapeId record, std::size_t field);

}  // namespace miscue::fuzz
