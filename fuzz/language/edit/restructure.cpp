// Edits that change more than one node.
#include <algorithm>

#include "fuzz/language/edit/actions.hpp"
#include "fuzz/language/tree/usage.hpp"

namespace miscue::fuzz {
namespace {

/// Removes the jumps that belong to the construct around `node`.
void drop_jumps(Node& node, bool breaks, bool continues) {
    if ((node.kind == Kind::leave && breaks) || (node.kind == Kind::next_turn && continues)) {
        node = {};
    }
    if (node.kind == Kind::loop) return;
    for (Node& kid : node.kids) drop_jumps(kid, breaks && node.kind != Kind::choice, continues);
}

void substitute_variable(Node& node, VariableId variable, const Node& value, unsigned& uses) {
    if (node.kind != Kind::variable || node.ref != variable) {
        for (Node& kid : node.kids) substitute_variable(kid, variable, value, uses);
        return;
    }
    node = value;
    if (uses++ > 0) walk(node, [](Node& copy) { copy.id = 0; });
}

/// The member or element that a place names outright, if it is part of the variable.
std::optional<std::size_t> part_named(const Node& node, VariableId variable) {
    if (node.kind != Kind::member && node.kind != Kind::element) return std::nullopt;
    if (node.kids[0].kind != Kind::variable || node.kids[0].ref != variable) return std::nullopt;
    if (node.kind == Kind::member) return node.ref;
    return node.kids[1].kind == Kind::constant ? std::optional(node.kids[1].bits) : std::nullopt;
}

/// Puts the variables from `first` on in place of the parts of `whole`.
void use_parts(Tree& tree, VariableId whole, VariableId first) {
    walk_tree(tree, [&](Node& node) {
        const auto part = part_named(node, whole);
        if (part && first + *part < tree.variables.size()) node = tree.read(first + *part);
    });
}

Node zeros_of(ShapeId shape) {
    return is_scalar(shape) ? make_constant(type_of(shape), 0) : make_node(Kind::list, shape);
}

}  // namespace

bool is_output(const Tree& tree, const Node& node) {
    const auto root = node.is_store() ? root_of(node.kids[0]) : std::nullopt;
    if (!root) return false;
    const Home home = tree.variables[*root].home;
    return home == Home::global || home == Home::common;
}

bool unwrap_body(Node& statement, std::size_t kid) {
    if (kid >= statement.kids.size()) return false;
    Node body = std::move(statement.kids[kid]);
    if (statement.kind == Kind::loop) {
        drop_jumps(body, true, true);
        body = make_statement(Kind::block, std::move(statement.kids[0]), std::move(body));
    } else if (statement.kind == Kind::choice) {
        body = Node(std::move(body.kids[0]));
        drop_jumps(body, true, false);
    }
    statement = std::move(body);
    return true;
}

bool forward_definition(Tree& tree, Node& declaration) {
    const VariableId variable = declaration.ref;
    const Usage::OfVariable use = Usage(tree).variables[variable];
    if (declaration.kids.empty() || !declaration.kids[0].is_pure()) return false;
    if (use.may_change || use.is_copied) return false;
    const Node value = std::move(declaration.kids[0]);
    declaration = {};
    unsigned uses = 0;
    for (Function& function : tree.functions) {
        substitute_variable(function.body, variable, value, uses);
    }
    return true;
}

bool redeclare_at(Tree& tree, Node& assignment) {
    if (assignment.kids[0].kind != Kind::variable) return false;
    const VariableId variable = assignment.kids[0].ref;
    Node* declaration = nullptr;
    bool is_step = false;
    walk_tree(tree, [&](Node& node) {
        if (node.kind == Kind::declare && node.ref == variable) declaration = &node;
        is_step |= node.kind == Kind::loop && &node.kids[2] == &assignment;
    });
    if (declaration == nullptr || is_step) return false;
    Node value = assignment.kind == Kind::copy ? zeros_of(assignment.kids[0].shape)
                                               : std::move(assignment.kids[1]);
    assignment = make_declaration(variable, std::move(value));
    *declaration = {};
    return true;
}

bool scalarise_variable(Tree& tree, Node& declaration) {
    const VariableId whole = declaration.ref;
    if (declaration.kids.empty()) return false;
    const Node value = std::move(declaration.kids[0]);
    if (value.kind != Kind::list && !value.is_place()) return false;
    const auto first = static_cast<VariableId>(tree.variables.size());
    declaration = {};
    for (unsigned i = 0; i < tree.shapes.part_count(value.shape); ++i) {
        Node part = tree.part_of(value, i);
        walk(part, [](Node& copy) { copy.id = 0; });
        if (value.kind == Kind::list)
            part = value.kids.empty() ? zeros_of(part.shape) : value.kids[i];
        if (part.kind != Kind::list && tree.shapes[part.shape].form == Form::array) return false;
        const VariableId variable = tree.add_variable({.shape = part.shape});
        declaration.kids.push_back(make_declaration(variable, std::move(part)));
    }
    use_parts(tree, whole, first);
    return true;
}

bool split_buffer(Tree& tree, VariableId whole) {
    const Variable buffer = tree.variables[whole];
    const std::size_t stride = tree.shapes[buffer.shape].cells;
    const auto first = static_cast<VariableId>(tree.variables.size());
    std::size_t offset = 0;
    for (unsigned i = 0; i < tree.shapes.part_count(buffer.shape); ++i) {
        Variable part{tree.part_of(tree.read(whole), i).shape, buffer.home};
        // An array cannot be passed by value.
        if (part.home == Home::parameter && tree.shapes[part.shape].form == Form::array)
            return false;
        const std::size_t size = tree.shapes[part.shape].cells;
        if (buffer.data) {
            Cells cells;
            for (std::size_t at = offset; at < buffer.data->size(); at += stride) {
                cells.insert(cells.end(), buffer.data->begin() + at,
                             buffer.data->begin() + at + size);
            }
            part.data = std::make_shared<const Cells>(std::move(cells));
        }
        offset += size;
        tree.add_variable(std::move(part));
    }
    use_parts(tree, whole, first);
    return true;
}

bool inline_only_call(Tree& tree, Node& statement) {
    const bool has_result = statement.kind == Kind::declare;
    if (has_result && statement.kids.empty()) return false;
    Node& call = has_result ? statement.kids[0] : statement;
    if (call.kind != Kind::call) return false;
    unsigned calls = 0;
    walk_tree(tree, [&](const Node& node) {
        calls += node.kind == Kind::call && node.ref == call.ref ? 1 : 0;
    });
    Function callee = std::exchange(tree.functions[call.ref], {});
    Node block;
    for (std::size_t i = 0; i < call.kids.size(); ++i) {
        block.kids.push_back(make_declaration(callee.parameters[i], std::move(call.kids[i])));
    }
    std::ranges::move(callee.body.kids, std::back_inserter(block.kids));
    if (callee.result) {
        if (block.kids.empty() || block.kids.back().kind != Kind::give_back) return false;
        Node& last = block.kids.back();
        last = has_result ? make_declaration(statement.ref, std::move(last.kids[0])) : Node{};
    }
    bool returns_early = false;
    walk(block, [&](const Node& node) { returns_early |= node.kind == Kind::give_back; });
    statement = std::move(block);
    return calls == 1 && !returns_early;
}

bool drop_field(Tree& tree, ShapeId record, std::size_t field) {
    auto& fields = tree.shapes[record].fields;
    fields[field].dropped = true;
    bool is_used = std::ranges::all_of(fields, &Field::dropped);
    walk_tree(tree, [&](Node& node) {
        is_used |= node.kind == Kind::member && node.kids[0].shape == record && node.ref == field;
        if (node.kind == Kind::list && node.shape == record && !node.kids.empty()) {
            node.kids[field] = zeros_of(fields[field].shape);
        }
    });
    return !is_used;
}

}  // namespace miscue::fuzz
