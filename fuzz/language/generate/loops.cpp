// Loops. They are meant to end soon; a thread for which one does not gets other inputs.
#include <algorithm>
#include <array>

#include "fuzz/language/generate/builder.hpp"

namespace miscue::fuzz {

Node Builder::trip_count(Type type) {
    const unsigned most = context_.loops > 0 ? 4 : random_.one_in(6) ? 16 : 8;
    if (random_.one_in(3)) return make_constant(type, random_.between(2, most));
    return converted(bounded(most), type);
}

Builder::LoopHead Builder::counted_head(Node start, std::string_view comparison, Node bound,
                                        std::int64_t step) {
    const Type type = start.type();
    LoopHead head;
    head.is_uniform = start.kind == Kind::constant && bound.kind == Kind::constant;
    Statements declaration;
    const VariableId counter = declare(declaration, shape_of(type), std::move(start));
    facts_[counter].is_fixed = true;
    head.start = std::move(declaration[0]);
    head.condition = compared(comparison, tree_.read(counter), std::move(bound));
    head.step = make_statement(
        Kind::assign, tree_.read(counter),
        binary(step < 0 ? "sub" : "add", tree_.read(counter), make_constant(type, std::abs(step))));
    return head;
}

Builder::LoopHead Builder::shrinking_head(Type type) {
    type = integer_type(width_of(type), false);
    Node start = value(type, 1);
    LoopHead head = counted_head(std::move(start), "ne", make_constant(type, 0), 1);
    const Node counter = tree_.read(head.start.ref);
    Node& next = head.step.kids[1];
    if (width_of(type) <= 16 && random_.one_in(2)) {
        next = binary("and", counter, binary("sub", counter, make_constant(type, 1)));
    } else if (width_of(type) <= 32 && random_.one_in(4)) {
        next = binary("div", counter, make_constant(type, 10));
    } else {
        const std::size_t count = random_.between(width_of(type) / 8, width_of(type) / 2);
        next = binary(random_.one_in(4) ? "shl" : "shr", counter, make_index(count));
    }
    return head;
}

std::optional<Builder::LoopHead> Builder::walking_head(Statements& out) {
    if (!swarm_.allows("array")) return std::nullopt;
    const ShapeId element = shape_of(drawn_type());
    const unsigned count = random_.between(2, 6);
    const VariableId array = add_aggregate(out, tree_.shapes.array(element, count));
    const ShapeId shape = tree_.shapes.pointer(element);
    const auto address = [&](Kind kind, VariableId base, Node index) {
        return make_node(Kind::address, shape,
                         make_node(kind, element, tree_.read(base), std::move(index)));
    };
    Node end = random_.one_in(2) ? make_index(count) : bounded(count + 1);
    Statements declaration;
    const VariableId pointer =
        declare(declaration, shape, address(Kind::element, array, make_index(0)));
    facts_[pointer].extent = 1;
    return LoopHead{std::move(declaration[0]),
                    make_node(Kind::differ, shape_of(Type::boolean), tree_.read(pointer),
                              address(Kind::element, array, std::move(end))),
                    make_statement(Kind::assign, tree_.read(pointer),
                                   address(Kind::pointee, pointer, make_index(1)))};
}

std::optional<Builder::LoopHead> Builder::loop_head(Statements& out) {
    const Type type = random_.one_in(4) ? random_.pick(std::array{Type::i32, Type::u32})
                                        : random_.pick(swarm_.integers);
    // The body must not move the bound.
    const auto held = [&](Node bound) {
        if (bound.kind == Kind::constant) return bound;
        const VariableId id = declare(out, shape_of(type), std::move(bound));
        facts_[id] = {.is_fixed = true};
        return tree_.read(id);
    };
    const Node zero = make_constant(type, 0);
    const std::int64_t stride = random_.one_in(5) ? random_.between(2, 3) : 1;
    const std::string_view upwards =
        random_.pick(std::array{"lt", "lt", "le", stride == 1 ? "ne" : "lt"});
    const std::string_view downwards = stride == 1 && random_.one_in(3) ? "ne" : "gt";
    switch (swarm_.draw(Choice::count_up, Choice::pointer_walk, random_)) {
        case Choice::count_down: {
            Node start = trip_count(type);
            const bool reaches_zero = is_signed(type) && random_.one_in(2);
            return counted_head(std::move(start), reaches_zero ? "ge" : downwards, zero,
                                is_signed(type) ? -stride : -1);
        }
        case Choice::near_end: {
            const Bits edge = random_.pick(boundary_values(type));
            const bool wraps = !is_signed(type) || width_of(type) < 32;
            const Node end = make_constant(type, random_.pick(std::array{edge, highest_of(type)}));
            if (random_.one_in(3)) {
                const Node low = make_constant(type, lowest_of(type));
                return counted_head(binary("add", low, trip_count(type)), downwards, low, -1);
            }
            Node start = binary("sub", end, trip_count(type));
            if (wraps && random_.one_in(3)) {
                return counted_head(std::move(start), "ne", make_constant(type, end.bits + 2), 1);
            }
            return counted_head(std::move(start), upwards == "le" ? "lt" : upwards, end, 1);
        }
        case Choice::from_value: {
            const Node start = held(value(type, random_.below(2)));
            const bool rises = !random_.one_in(3);
            Node bound = held(binary(rises ? "add" : "sub", start, trip_count(type)));
            return counted_head(start, rises ? upwards : downwards, std::move(bound),
                                rises ? stride : -stride);
        }
        case Choice::until_zero: return shrinking_head(type);
        case Choice::pointer_walk: return walking_head(out);
        default: {
            const Node bound = held(trip_count(type));
            LoopHead head = counted_head(zero, upwards, bound, stride);
            if (bound.kind == Kind::constant) {
                facts_[head.start.ref].limit = bound.bits + (upwards == "le" ? 1 : 0);
            }
            return head;
        }
    }
}

void Builder::add_loop(Statements& out) {
    std::optional<LoopHead> head = loop_head(out);
    if (!head) return;
    const VariableId counter = head->start.ref;
    const bool is_plain = !is_scalar(tree_.variables[counter].shape) || !random_.one_in(4);
    if (!is_plain) facts_[counter].limit = 0;
    const bool stays_converged =
        head->is_uniform && swarm_.weight(Choice::collective) + swarm_.weight(Choice::shared) != 0;
    Node body = nested(random_.between(2, 5), [&](Context& inner) {
        ++inner.loops;
        inner.may_jump = !stays_converged;
        inner.may_return &= !stays_converged;
        inner.is_converged &= stays_converged;
        if (!stays_converged) inner.members.reset();
    });
    Node loop = make_statement(Kind::loop, std::move(head->start), std::move(head->condition),
                               std::move(head->step), std::move(body));
    if (is_plain) {
        context_.visible.pop_back();
    } else {
        // The step comes first, so that `continue` cannot skip it.
        out.push_back(std::exchange(loop.kids[0], {}));
        Statements& statements = loop.kids[3].kids;
        statements.insert(statements.begin(), std::exchange(loop.kids[2], {}));
        const bool may_test_last =
            loop.kids[1].kind == Kind::operation && loop.kids[1].operation->kin != "ne";
        const bool tests_last = may_test_last && random_.one_in(2);
        loop.style =
            static_cast<std::uint8_t>(tests_last ? LoopStyle::do_loop : LoopStyle::while_loop);
    }
    if (swarm_.has_trait(Choice::unroll, random_)) {
        loop.bits = random_.pick(std::array<Bits, 6>{1, 1, 2, 3, 4, unroll_fully});
    }
    out.push_back(std::move(loop));
}

}  // namespace miscue::fuzz
