// Draws one program. It aims at defined behaviour; the oracle has the last word.
#pragma once

#include <functional>
#include <map>
#include <optional>
#include <string_view>
#include <vector>

#include "fuzz/language/generate/swarm.hpp"

namespace miscue::fuzz {

class Builder {
public:
    Builder(const Request& request, Random& random);

    /// With its inputs, and not yet pruned or numbered.
    Tree build();

private:
    using Statements = std::vector<Node>;
    /// An aggregate's or a scalar's shape; without one, any scalar.
    using Wanted = std::optional<ShapeId>;
    enum class Use : std::uint8_t { read, write, address };

    /// What is known of a variable.
    struct Facts {
        bool is_unread = false;  ///< Nothing uses its latest value yet.
        bool is_fixed = false;   ///< No random statement may change it.
        bool is_loaded = false;  ///< An input that is read through a local copy.
        Bits limit = 0;          ///< If not 0, its value is always below this.
        unsigned extent = 0;     ///< How many elements a pointer may reach.
    };

    /// Where the next statement goes. A nested block works on a copy.
    struct Context {
        std::vector<VariableId> visible;  ///< Locals and shared arrays.
        std::vector<Node> recent;         ///< Expressions that may be used again.
        unsigned nesting = 0;
        unsigned loops = 0;
        bool in_function = false;
        Wanted result;          ///< Of that function.
        bool may_jump = false;  ///< `break` and `continue`.
        bool may_return = true;
        bool is_converged = true;           ///< The whole block gets here together.
        std::optional<VariableId> members;  ///< Otherwise the lanes that do, if they are known.
    };

    struct Pointer {
        Node node;
        unsigned extent = 1;
    };

    /// The three parts of a `for`.
    struct LoopHead {
        Node start;
        Node condition;
        Node step;
        bool is_uniform = false;
    };

    // values.cpp
    Node value(Type type, unsigned depth);
    Node any_value(unsigned depth);
    Node condition(unsigned depth);
    Node leaf(Type type);
    Node constant(Type type);
    Node operation_on(const Operation& operation, unsigned depth, std::optional<Node> first = {});
    Node operand_for(const Operation& operation, std::size_t index, unsigned depth);
    Node guarded(Node operand, Guard guard, Type result);
    /// A `u32` below the limit.
    Node bounded(unsigned limit);
    Node converted(Node node, Type to);
    /// Converts the operands as needed. For an operation that is missing or not allowed it gives
    /// something else of the result's type, so a guard made with it may not hold.
    Node apply(const Operation* operation, Type result, std::vector<Node> operands);
    Node binary(std::string_view stem, Node a, Node b);
    Node compared(std::string_view stem, Node a, Node b);
    Node selected(Node test, Node a, Node b);
    const Operation* drawn_operation(const std::function<bool(const Operation&)>& fits);
    Type drawn_type() { return random_.pick(swarm_.types); }

    // idioms.cpp
    struct Pattern;
    Node idiom(Type type, unsigned depth);
    Node expand(Pattern& pattern, Type type);
    Node expand_word(Pattern& pattern, std::string_view word, Type type);
    Node expand_operation(Pattern& pattern, std::string_view word, Type type);

    // places.cpp
    std::optional<Node> find_place(Wanted wanted, Use use);
    std::optional<Node> find_aggregate(Use use);
    [[nodiscard]] bool holds(ShapeId shape, Wanted wanted, Use use) const;
    Node descend(Node place, Wanted wanted, Use use);
    Node whole(VariableId id);
    Node index_below(unsigned count);
    Node use_variable(VariableId id);
    std::optional<Pointer> pointer_to(ShapeId target);
    void add_pointer(Statements& out);

    // inputs.cpp
    VariableId new_input(ShapeId shape, Home home = Home::global, Bits limit = 0);
    Node parameter_leaf(Type type);
    Node table_leaf(Type type);
    void fill_inputs();
    Bits input_value(Type type, const std::vector<Node>& earlier);

    // sequence.cpp
    void add_statements(Statements& out, unsigned count);
    void add_statement(Statements& out, Choice choice);
    VariableId declare(Statements& out, ShapeId shape, std::optional<Node> initialiser);
    VariableId new_variable(Variable variable);
    void add_assignment(Statements& out);
    void add_store(Statements& out, Node place, Node stored);
    void add_output(Statements& out, Node stored);
    void output_unread(Statements& out, std::size_t first_visible);
    /// A nested block, whose work reaches the outer variables or an output.
    Node nested(unsigned count, const std::function<void(Context&)>& enter);
    Node divergent(unsigned count);

    // control.cpp
    void add_branch(Statements& out);
    void add_switch(Statements& out);
    void add_jump(Statements& out, Kind kind);

    // loops.cpp
    void add_loop(Statements& out);
    std::optional<LoopHead> loop_head(Statements& out);
    LoopHead counted_head(Node start, std::string_view comparison, Node bound, std::int64_t step);
    LoopHead shrinking_head(Type type);
    std::optional<LoopHead> walking_head(Statements& out);
    Node trip_count(Type type);

    // aggregates.cpp
    ShapeId aggregate_shape(bool may_be_array = true);
    ShapeId record_shape(unsigned depth);
    ShapeId flat_shape(Type element, unsigned count);
    Type plain_type();
    Node initial_value(ShapeId shape, unsigned depth);
    std::optional<Node> whole_value(ShapeId shape);
    VariableId add_aggregate(Statements& out, ShapeId shape);
    void add_whole_copy(Statements& out);
    void add_lanes(Statements& out);
    void add_reinterpretation(Statements& out);

    // calls.cpp
    void add_call(Statements& out);
    std::uint32_t new_function(const std::vector<Pointer>& arguments);
    Node passed_value(ShapeId shape);

    // cooperation.cpp
    void add_shared(Statements& out);
    std::optional<VariableId> find_shared();
    void add_exchange(Statements& out);
    void add_reduction(Statements& out);
    void add_collective(Statements& out);
    void add_masked_region(Statements& out);
    void add_atomic(Statements& out);

    Random& random_;
    Swarm swarm_;
    Tree tree_;
    Context context_;
    std::vector<Facts> facts_;
    std::vector<VariableId> inputs_;  ///< In every home.
    std::vector<ShapeId> aggregates_;
    std::vector<Node> constants_;
    std::vector<std::uint32_t> reusable_functions_;
    unsigned statements_left_ = 0;
    unsigned input_count_ = 0;
    unsigned shared_arrays_ = 0;
    bool in_index_ = false;
    bool some_returned_ = false;  ///< So the block will never again be whole.
};

inline Node make_index(std::size_t index) {
    return make_constant(Type::u32, index);
}
inline Node make_thread_index() {
    return make_node(Kind::thread, shape_of(Type::u32));
}

}  // namespace miscue::fuzz
