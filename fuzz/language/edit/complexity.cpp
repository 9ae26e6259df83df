// The costs decide where reduction ends: at few operations, and those the plainest.
#include <algorithm>
#include <array>

#include "fuzz/language/edit/actions.hpp"
#include "fuzz/language/tree/usage.hpp"

namespace miscue::fuzz {
namespace {

constexpr unsigned variable_cost = 2;
constexpr unsigned field_cost = 3;

unsigned constant_cost(const Node& node) {
    if (node.bits <= 1) return 1 + node.bits;
    return node.bits < 256 ? 3 : 4;
}

unsigned operation_cost(const Operation& operation) {
    static constexpr std::array<std::string_view, 10> plainest_first{
        "cast", "add", "eq", "lt", "xor", "and", "or", "sub", "shr", "min"};
    const auto rank = std::ranges::find(plainest_first, operation.kin) - plainest_first.begin();
    const bool is_plain = operation.name.starts_with(operation.kin);
    return 14 + 2 * static_cast<unsigned>(rank) + (is_plain ? 0 : 1);
}

}  // namespace

unsigned cost_of(const Tree& tree, const Node& node) {
    switch (node.kind) {
        case Kind::block: return 0;
        case Kind::constant: return constant_cost(node);
        case Kind::variable:
            switch (tree.variables[node.ref].home) {
                case Home::global: return 5;
                case Home::parameter: return 8;
                default: return 11;
            }
        case Kind::operation: return operation_cost(*node.operation);
        case Kind::list:
        case Kind::declare:
        case Kind::assign: return 6;
        case Kind::member:
        case Kind::element: return 12;
        case Kind::loop: return node.bits != 0 ? 61 : 60;
        case Kind::call: return 60 + static_cast<unsigned>(tree.functions[node.ref].inlining);
        default: return 40;
    }
}

std::uint64_t complexity_of(const Tree& tree) {
    std::uint64_t total = 0;
    walk_tree(tree, [&](const Node& node) { total += cost_of(tree, node); });
    const Usage usage(tree);
    for (const auto& variable : usage.variables) total += variable.appears ? variable_cost : 0;
    for (const ShapeId id : usage.shapes) {
        const Shape& shape = tree.shapes[id];
        if (is_scalar(id)) continue;
        total += 20 + (shape.packed || shape.is_union || shape.alignment != 0 ? 1 : 0);
        for (const Field& field : shape.fields) total += field.dropped ? 0 : field_cost;
    }
    return total;
}

std::uint64_t complexity_of(const Program& program) {
    return complexity_of(*program);
}

}  // namespace miscue::fuzz
