#include "fuzz/language/tree/tree.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

namespace miscue::fuzz {

std::string_view name_of(Collective collective) {
    static constexpr std::array names{
        "__shfl_sync",       "__shfl_up_sync",    "__shfl_down_sync",    "__shfl_xor_sync",
        "__any_sync",        "__all_sync",        "__ballot_sync",       "__match_any_sync",
        "__reduce_add_sync", "__reduce_min_sync", "__reduce_max_sync",   "__reduce_and_sync",
        "__reduce_or_sync",  "__reduce_xor_sync", "__syncthreads_count", "__syncthreads_and",
        "__syncthreads_or"};
    return names[static_cast<std::size_t>(collective)];
}

std::string_view name_of(Atomic atomic) {
    static constexpr std::array names{"atomicAdd", "atomicSub", "atomicMin", "atomicMax",
                                      "atomicAnd", "atomicOr",  "atomicXor"};
    return names[static_cast<std::size_t>(atomic)];
}

bool Node::needs_place(std::size_t kid) const {
    if (kind == Kind::copy) return true;
    return kid == 0 &&
           (is_store() || kind == Kind::address || kind == Kind::member || kind == Kind::element);
}

VariableId Tree::add_variable(Variable variable) {
    variables.push_back(std::move(variable));
    return static_cast<VariableId>(variables.size() - 1);
}

Node Tree::read(VariableId variable) const {
    return {.kind = Kind::variable, .shape = variables[variable].shape, .ref = variable};
}

Node Tree::part_of(Node aggregate, unsigned index) const {
    const Shape& shape = shapes[aggregate.shape];
    if (shape.form == Form::array) {
        return make_node(Kind::element, shape.element, std::move(aggregate),
                         make_constant(Type::u32, index));
    }
    Node member = make_node(Kind::member, shape.fields[index].shape, std::move(aggregate));
    member.ref = index;
    return member;
}

unsigned Tree::field_bits(const Node& place) const {
    return place.kind == Kind::member ? shapes[place.kids[0].shape].fields[place.ref].bits : 0;
}

void Tree::number_nodes() {
    walk_tree(*this, [&](Node& node) {
        if (node.id == 0) node.id = next_id++;
    });
}

Node make_constant(Type type, Bits bits) {
    return {.kind = Kind::constant, .shape = shape_of(type), .bits = bits & mask_of(type)};
}

Node make_operation(const Operation& operation, std::vector<Node> operands) {
    return {.kind = Kind::operation,
            .shape = shape_of(operation.result),
            .operation = &operation,
            .kids = std::move(operands)};
}

Node make_declaration(VariableId variable, std::optional<Node> initialiser) {
    Node node{.kind = Kind::declare, .ref = variable};
    if (initialiser) node.kids.push_back(std::move(*initialiser));
    return node;
}

const Operation* typed_operation(std::string_view stem, Type type) {
    return find_operation(fmt::format("{}.{}", stem, name_of(type)));
}

const Operation* cast_operation(Type from, Type to) {
    return find_operation(fmt::format("cast.{}.{}", name_of(from), name_of(to)));
}

std::optional<VariableId> root_of(const Node& place) {
    if (place.kind == Kind::variable) return place.ref;
    if (place.kind == Kind::member || place.kind == Kind::element) return root_of(place.kids[0]);
    return std::nullopt;
}

bool same_text(const Node& a, const Node& b) {
    return a.kind == b.kind && a.shape == b.shape && a.style == b.style && a.ref == b.ref &&
           a.bits == b.bits && a.operation == b.operation &&
           std::ranges::equal(a.kids, b.kids, same_text);
}

}  // namespace miscue::fuzz
