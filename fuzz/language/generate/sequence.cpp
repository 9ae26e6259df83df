// Blocks, and the plain statements in them.
#include <algorithm>

#include "fuzz/language/generate/builder.hpp"
#include "fuzz/language/tree/usage.hpp"

namespace miscue::fuzz {
namespace {

constexpr unsigned deepest_nesting = 3;
constexpr unsigned block_threads = 128;

}  // namespace

Builder::Builder(const Request& request, Random& random)
    : random_(random), swarm_(request, random) {
    tree_.request = request;
    tree_.threads = block_threads;
}

Tree Builder::build() {
    Statements body;
    for (std::size_t n = random_.between(3, 6); n > 0; --n) {
        const ShapeId shape = shape_of(random_.one_in(25) ? Type::boolean : drawn_type());
        const VariableId input = new_input(shape);
        facts_[input].is_loaded = true;
        declare(body, shape, tree_.read(input));
    }
    if (swarm_.weight(Choice::aggregate) != 0) add_statement(body, Choice::aggregate);
    if (swarm_.weight(Choice::shared) != 0) add_statement(body, Choice::shared);
    statements_left_ = swarm_.statements;
    add_statements(body, statements_left_);
    add_output(body, any_value(swarm_.depth));
    output_unread(body, 0);
    tree_.functions[0].body.kids = std::move(body);
    fill_inputs();
    return std::move(tree_);
}

void Builder::add_statements(Statements& out, unsigned count) {
    for (unsigned tries = 4 * count; tries > 0 && count > 0 && statements_left_ > 0; --tries) {
        const std::size_t before = out.size();
        add_statement(out, swarm_.draw(Choice::define, Choice::atomic, random_));
        if (out.size() == before) continue;
        --count;
        if (statements_left_ > 0) --statements_left_;
    }
}

/// Adds nothing if the choice does not fit here, or brings in a feature that is not allowed.
void Builder::add_statement(Statements& out, Choice choice) {
    const std::size_t statements = out.size();
    const std::size_t visible = context_.visible.size();
    const std::size_t recent = context_.recent.size();
    const bool may_nest = context_.nesting < deepest_nesting;
    switch (choice) {
        case Choice::define: {
            Node defined = any_value(swarm_.depth);
            const ShapeId shape = defined.shape;
            declare(out, shape, std::move(defined));
            break;
        }
        case Choice::assign: add_assignment(out); break;
        case Choice::output:
            if (!context_.in_function) add_output(out, any_value(swarm_.depth));
            break;
        case Choice::branch:
            if (may_nest) add_branch(out);
            break;
        case Choice::choice:
            if (may_nest) add_switch(out);
            break;
        case Choice::loop:
            if (may_nest && context_.loops < 2) add_loop(out);
            break;
        case Choice::jump:
            if (context_.may_jump) add_jump(out, random_.one_in(2) ? Kind::leave : Kind::next_turn);
            break;
        case Choice::early_return:
            if (context_.may_return) add_jump(out, Kind::give_back);
            break;
        case Choice::aggregate: add_aggregate(out, aggregate_shape()); break;
        case Choice::copy_whole: add_whole_copy(out); break;
        case Choice::lanes: add_lanes(out); break;
        case Choice::pointer: add_pointer(out); break;
        case Choice::reinterpret: add_reinterpretation(out); break;
        case Choice::call:
            if (may_nest) add_call(out);
            break;
        case Choice::shared: add_shared(out); break;
        case Choice::exchange: add_exchange(out); break;
        case Choice::reduction: add_reduction(out); break;
        case Choice::collective: add_collective(out); break;
        case Choice::masked:
            if (may_nest) add_masked_region(out);
            break;
        default: add_atomic(out);
    }
    bool is_allowed = true;
    for (std::size_t i = statements; i < out.size() && !tree_.request.without.empty(); ++i) {
        report_features(tree_, out[i], [&](auto name) { is_allowed &= swarm_.allows(name); });
    }
    if (is_allowed) return;
    out.resize(statements);
    context_.visible.resize(visible);
    context_.recent.resize(recent);
}

VariableId Builder::new_variable(Variable variable) {
    facts_.emplace_back();
    return tree_.add_variable(std::move(variable));
}

VariableId Builder::declare(Statements& out, ShapeId shape, std::optional<Node> initialiser) {
    const VariableId id = new_variable({.shape = shape});
    facts_[id].is_unread = true;
    context_.visible.push_back(id);
    out.push_back(make_declaration(id, std::move(initialiser)));
    return id;
}

void Builder::add_store(Statements& out, Node place, Node stored) {
    if (same_text(place, stored)) return;
    if (const auto root = root_of(place)) facts_[*root].is_unread = true;
    out.push_back(make_statement(Kind::assign, std::move(place), std::move(stored)));
}

void Builder::add_assignment(Statements& out) {
    std::optional<Node> place = find_place(std::nullopt, Use::write);
    if (place && place->type() == Type::boolean) place = find_place(std::nullopt, Use::write);
    if (!place) return;
    const Type type = place->type();
    const Operation* operation = drawn_operation(
        [&](const Operation& some) { return some.result == type && some.operands[0] == type; });
    // A value that builds on the old one is carried round a loop, and leaves no dead store.
    const bool builds_on_old =
        operation != nullptr && !random_.one_in(context_.nesting > 0 ? 3 : 5);
    Node stored = builds_on_old ? operation_on(*operation, swarm_.depth, place)
                                : value(type, random_.below(swarm_.depth + 1));
    add_store(out, std::move(*place), std::move(stored));
}

void Builder::add_output(Statements& out, Node stored) {
    const Shape shape = tree_.shapes[stored.shape];
    const bool by_parts = shape.form == Form::array || tree_.shapes.has_bit_fields(stored.shape) ||
                          (!is_scalar(stored.shape) && random_.one_in(3));
    if (!by_parts) {
        const VariableId output = new_variable({.shape = stored.shape, .home = Home::global});
        out.push_back(make_statement(Kind::assign, tree_.read(output), std::move(stored)));
        return;
    }
    const unsigned count = tree_.shapes.part_count(stored.shape);
    if (shape.form == Form::array && is_scalar(shape.element) && count <= 4) {
        const Node output = tree_.read(new_variable({.shape = stored.shape, .home = Home::global}));
        for (unsigned i = 0; i < count; ++i) {
            out.push_back(
                make_statement(Kind::assign, tree_.part_of(output, i), tree_.part_of(stored, i)));
        }
        return;
    }
    for (std::size_t n = std::min(count, 2U); n > 0; --n) {
        add_output(out, descend(stored, std::nullopt, Use::read));
    }
}

void Builder::output_unread(Statements& out, std::size_t first_visible) {
    for (std::size_t i = first_visible; i < context_.visible.size(); ++i) {
        const VariableId id = context_.visible[i];
        if (std::exchange(facts_[id].is_unread, false)) add_output(out, whole(id));
    }
}

Node Builder::nested(unsigned count, const std::function<void(Context&)>& enter) {
    Context outer = context_;
    ++context_.nesting;
    enter(context_);
    Node block;
    add_statements(block.kids, count - 1);
    // Folds what the block has declared and not used into something that outlasts it.
    std::vector<VariableId> unread;
    for (std::size_t i = outer.visible.size(); i < context_.visible.size(); ++i) {
        if (facts_[context_.visible[i]].is_unread) unread.push_back(context_.visible[i]);
    }
    for (const VariableId id : unread) {
        Node own = descend(whole(id), std::nullopt, Use::read);
        std::swap(context_, outer);
        std::optional<Node> place = find_place(own.shape, Use::write);
        if (!place) place = find_place(std::nullopt, Use::write);
        std::swap(context_, outer);
        if (!place) continue;
        own = converted(std::move(own), place->type());
        if (random_.one_in(2)) own = binary(is_float(own.type()) ? "add" : "xor", *place, own);
        add_store(block.kids, std::move(*place), std::move(own));
    }
    if (unread.empty()) add_statement(block.kids, Choice::assign);
    context_ = std::move(outer);
    return block;
}

Node Builder::divergent(unsigned count) {
    return nested(count, [](Context& inner) {
        inner.is_converged = false;
        inner.members.reset();
    });
}

}  // namespace miscue::fuzz
