// A generated program as data. One block of threads runs its kernel.
//
// Expressions have no side effects, so the order of their evaluation never matters: a call or a
// collective stands only as a whole statement or as a declaration's initialiser. A pointer gets its
// target where it is declared and then only moves within it, so it cannot dangle.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string_view>
#include <utility>
#include <vector>

#include "fuzz/language/language.hpp"
#include "fuzz/language/tree/shape.hpp"
#include "fuzz/operations/operation.hpp"

namespace miscue::fuzz {

inline constexpr unsigned warp_threads = 32;

using VariableId = std::uint32_t;
using Cells = std::vector<Bits>;

enum class Home : std::uint8_t {
    local,
    global,     ///< An array in global memory, of which each thread uses its own element.
    common,     ///< An array of scalars in global memory that all threads use.
    parameter,  ///< Of the kernel.
    constant,
    shared,
};

struct Variable {
    ShapeId shape = 0;
    Home home = Home::local;
    /// What it starts as, thread after thread if it is `global`. Null for a pure output.
    std::shared_ptr<const Cells> data{};
};

/// The comments list the kids.
enum class Kind : std::uint8_t {
    // Places. As an operand, a place stands for its value.
    variable,
    member,   ///< record; `ref` is the field
    element,  ///< array, index
    pointee,  ///< pointer, index
    // Other expressions.
    constant,
    thread,
    operation,
    select,   ///< condition, then, else
    both,     ///< `&&`
    either,   ///< `||`
    address,  ///< place
    differ,   ///< two pointers into one array
    // Initialisers.
    list,        ///< members or elements; none for all zeros
    call,        ///< arguments; `ref` is the function
    collective,  ///< value, mask, lane, as many as its style takes; `bits` is a shuffle's width
    // Statements.
    block,
    declare,    ///< initialiser, if any; `ref` is the variable
    assign,     ///< place, value
    copy,       ///< `memcpy` of the smaller size: to, from
    atomic,     ///< place, value
    barrier,    ///< `style` is a `Reach`
    branch,     ///< condition, then, else
    choice,     ///< `switch`: selector, arms
    arm,        ///< block; `bits` is the label, and `style` is 1 for `default`
    loop,       ///< start, condition, step, body; `bits` is the unroll pragma
    leave,      ///< `break`
    next_turn,  ///< `continue`
    give_back,  ///< `return`: value, if any
};

enum class LoopStyle : std::uint8_t { for_loop, while_loop, do_loop };
enum class Reach : std::uint8_t { block, warp };
enum class Inlining : std::uint8_t { free, forced, never };
/// A loop's `bits` for `#pragma unroll` with no number.
inline constexpr Bits unroll_fully = 1000;

enum class Collective : std::uint8_t {
    shuffle,
    shuffle_up,
    shuffle_down,
    shuffle_xor,
    any,
    all,
    ballot,
    match,
    reduce_add,
    reduce_min,
    reduce_max,
    reduce_and,
    reduce_or,
    reduce_xor,
    block_count,
    block_and,
    block_or,
};
enum class Atomic : std::uint8_t { add, sub, min, max, bit_and, bit_or, bit_xor };

/// A CUDA function, whose name is also its feature.
std::string_view name_of(Collective collective);
std::string_view name_of(Atomic atomic);

struct Node {
    Kind kind = Kind::block;
    ShapeId shape = 0;
    std::uint8_t style = 0;
    std::uint32_t id = 0;  ///< 0 until `number_nodes`.
    std::uint32_t ref = 0;
    Bits bits = 0;
    const Operation* operation = nullptr;
    std::vector<Node> kids{};

    [[nodiscard]] Type type() const { return type_of(shape); }
    [[nodiscard]] bool is_place() const { return kind <= Kind::pointee; }
    [[nodiscard]] bool is_pure() const { return kind <= Kind::differ; }
    [[nodiscard]] bool is_empty() const { return kind == Kind::block && kids.empty(); }
    /// Whether it writes to its first kid.
    [[nodiscard]] bool is_store() const { return kind >= Kind::assign && kind <= Kind::atomic; }
    /// Whether that kid must be a place.
    [[nodiscard]] bool needs_place(std::size_t kid) const;
};

struct Function {
    std::vector<VariableId> parameters;
    std::optional<VariableId> result;  ///< Holds what it returns.
    Inlining inlining = Inlining::free;
    Node body;
};

/// Each variable's cells when the kernel ends.
using FinalCells = std::vector<Cells>;

struct Tree {
    Request request;
    bool is_edited = false;
    unsigned threads = 1;
    Shapes shapes;
    std::vector<Variable> variables;     ///< Entries outlive their last use, so that ids last.
    std::vector<Function> functions{1};  ///< The kernel comes first.
    std::uint32_t next_id = 1;
    std::shared_ptr<const FinalCells> known_result;  ///< Saves a run, if the generator left it.

    VariableId add_variable(Variable variable);
    [[nodiscard]] Node read(VariableId variable) const;
    /// A member or an element, by its position.
    [[nodiscard]] Node part_of(Node aggregate, unsigned index) const;
    /// The width of the bit-field that a place is, or 0.
    [[nodiscard]] unsigned field_bits(const Node& place) const;
    /// Gives an id to each node that has none.
    void number_nodes();
};

/// Braces evaluate from left to right, but these arguments do not: draw nothing in more than one.
template <class... Kids>
Node make_node(Kind kind, ShapeId shape, Kids&&... kids) {
    Node node{.kind = kind, .shape = shape};
    (node.kids.push_back(std::forward<Kids>(kids)), ...);
    return node;
}
template <class... Kids>
Node make_statement(Kind kind, Kids&&... kids) {
    return make_node(kind, 0, std::forward<Kids>(kids)...);
}
Node make_constant(Type type, Bits bits);
Node make_operation(const Operation& operation, std::vector<Node> operands);
Node make_declaration(VariableId variable, std::optional<Node> initialiser);
/// Such as `add.i32`, from `add`. Null if there is none.
const Operation* typed_operation(std::string_view stem, Type type);
const Operation* cast_operation(Type from, Type to);

/// Visits a node and then all below it. The visitor may change what it is given.
template <class AnyNode, class Visit>
void walk(AnyNode& node, const Visit& visit) {
    visit(node);
    for (auto& kid : node.kids) walk(kid, visit);
}
template <class AnyTree, class Visit>
void walk_tree(AnyTree& tree, const Visit& visit) {
    for (auto& function : tree.functions) walk(function.body, visit);
}

/// The variable that a place is part of; none if a pointer or a condition leads to it.
std::optional<VariableId> root_of(const Node& place);
/// Whether two nodes have the same text.
bool same_text(const Node& a, const Node& b);

}  // namespace miscue::fuzz
