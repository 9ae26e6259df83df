// Scalar expressions.
#include <algorithm>
#include <array>
#include <bit>

#include "fuzz/language/generate/builder.hpp"

namespace miscue::fuzz {

const Operation* Builder::drawn_operation(const std::function<bool(const Operation&)>& fits) {
    for (std::size_t tries = swarm_.kins.empty() ? 0 : 8; tries > 0; --tries) {
        const auto& variants = swarm_.kins[random_.below(swarm_.kins.size())];
        const std::size_t start = random_.below(variants.size());
        for (std::size_t i = 0; i < variants.size(); ++i) {
            const Operation* variant = variants[(start + i) % variants.size()];
            if (fits(*variant)) return variant;
        }
    }
    return nullptr;
}

Node Builder::any_value(unsigned depth) {
    if (random_.one_in(12)) return condition(depth);
    const Operation* operation = drawn_operation([](const Operation&) { return true; });
    if (operation != nullptr && random_.percent(40)) return operation_on(*operation, depth);
    return value(drawn_type(), depth);
}

Node Builder::value(Type type, unsigned depth) {
    if (type == Type::boolean) return condition(depth);
    if (depth == 0) return leaf(type);
    Node made;
    switch (swarm_.draw(Choice::operation, Choice::convert, random_)) {
        case Choice::idiom: made = idiom(type, depth - 1); break;
        case Choice::select: {
            Node test = condition(depth - 1);
            Node taken = value(type, random_.below(depth));
            Node other = value(type, random_.below(depth));
            if (same_text(taken, other)) other = value(type, depth - 1);
            if (same_text(taken, other)) other = constant(type);
            made = selected(std::move(test), std::move(taken), std::move(other));
            break;
        }
        case Choice::reuse:
            if (context_.recent.empty()) return leaf(type);
            made = random_.pick(context_.recent);
            if (made.kind == Kind::operation && random_.one_in(2)) {
                // Nearly the same, as value numbering must notice.
                const std::size_t kid = random_.below(made.kids.size());
                made.kids[kid] = operand_for(*made.operation, kid, 0);
            }
            return converted(std::move(made), type);
        case Choice::convert:
            made = random_.one_in(4) ? condition(depth - 1) : value(drawn_type(), depth);
            return converted(std::move(made), type);
        default: {
            const auto gives_type = [&](const Operation& some) { return some.result == type; };
            const Operation* operation = random_.one_in(6) ? nullptr : drawn_operation(gives_type);
            if (operation == nullptr) operation = drawn_operation([](auto&) { return true; });
            if (operation == nullptr) return leaf(type);
            made = operation_on(*operation, depth);
        }
    }
    if (depth <= 2) context_.recent.push_back(made);
    return converted(std::move(made), type);
}

Node Builder::condition(unsigned depth) {
    const Choice choice = swarm_.draw(Choice::compare, Choice::logic, random_);
    if (choice != Choice::compare && depth > 0) {
        Node first = condition(depth - 1);
        if (choice == Choice::logic && random_.one_in(4)) {
            return apply(typed_operation("not", Type::boolean), Type::boolean, {std::move(first)});
        }
        Node second = condition(depth - 1);
        if (choice == Choice::logic) {
            return binary(random_.pick(std::array{"and", "or", "xor", "eq"}), std::move(first),
                          std::move(second));
        }
        return make_node(random_.one_in(2) ? Kind::both : Kind::either, shape_of(Type::boolean),
                         std::move(first), std::move(second));
    }
    if (random_.one_in(4)) {
        if (auto flag = find_place(shape_of(Type::boolean), Use::read)) return std::move(*flag);
    }
    const Type type = drawn_type();
    Node left = value(type, random_.below(depth + 1));
    if (left.kind == Kind::constant) left = value(type, 1);
    Node right = random_.one_in(5)   ? make_constant(type, 0)
                 : random_.one_in(4) ? constant(type)
                                     : value(type, random_.below(depth + 1) / 2);
    if (same_text(left, right)) right = constant(type);
    return compared(random_.pick(swarm_.comparisons), std::move(left), std::move(right));
}

Node Builder::leaf(Type type) {
    const Choice choice = swarm_.draw(Choice::variable, Choice::thread, random_);
    if (choice == Choice::constant) return constant(type);
    if (!context_.in_function) {
        if (choice == Choice::parameter) return parameter_leaf(type);
        if (choice == Choice::table) return table_leaf(type);
        if (choice == Choice::thread) return converted(make_thread_index(), type);
    }
    std::optional<Node> place;
    if (!random_.one_in(choice == Choice::part ? 3 : 8))
        place = find_place(shape_of(type), Use::read);
    if (!place) place = find_place(std::nullopt, Use::read);
    const bool is_poor = !place || (place->type() != type && random_.one_in(3));
    if (is_poor && !context_.in_function && input_count_ < 8) {
        return tree_.read(new_input(shape_of(type)));
    }
    return place ? converted(std::move(*place), type) : constant(type);
}

Node Builder::constant(Type type) {
    Bits bits = random_value(type, random_);
    if (is_integer(type)) {
        const Bits power = Bits{1} << random_.below(width_of(type));
        const Bits earlier = constants_.empty() ? 1 : random_.pick(constants_).bits;
        const Bits small = random_.between(1, 9);
        bits = random_.pick(std::array{bits, bits, bits, small, small, power, power - 1, earlier});
    }
    constants_.push_back(make_constant(type, is_nan(type, bits) ? 0 : bits));
    return constants_.back();
}

Node Builder::operation_on(const Operation& operation, unsigned depth, std::optional<Node> first) {
    std::vector<Node> operands;
    if (first) {
        Node own = converted(std::move(*first), operation.operands[0]);
        operands.push_back(guarded(std::move(own), operation.guards[0], operation.result));
    }
    // One operand takes the whole depth, so that chains are long and trees small.
    const std::size_t deep = random_.below(operation.operands.size());
    const unsigned below = depth == 0 ? 0 : depth - 1;
    for (std::size_t i = operands.size(); i < operation.operands.size(); ++i) {
        const unsigned own_depth = i == deep ? below : random_.below(below + 1);
        Node operand = operand_for(operation, i, own_depth);
        // Constants alone, or one value twice, are folded before anything of interest happens.
        const auto is_dull = [&] {
            if (i == 0) return operand.kind == Kind::constant && operation.kin != "sub";
            return same_text(operand, operands.back()) ||
                   (operand.kind == Kind::constant && operands.back().kind == Kind::constant);
        };
        for (unsigned tries = 2; tries > 0 && is_dull(); --tries)
            operand = operand_for(operation, i, own_depth);
        operands.push_back(std::move(operand));
    }
    return make_operation(operation, std::move(operands));
}

Node Builder::operand_for(const Operation& operation, std::size_t index, unsigned depth) {
    const Type type = operation.operands[index];
    const Guard guard = operation.guards[index];
    if (guard == Guard::below_width) {
        const unsigned width = width_of(operation.operands[0]);
        if (random_.one_in(3))
            return converted(bounded(random_.one_in(2) ? width : std::max(width, 32U)), type);
        const std::size_t count = random_.below(width);
        return make_constant(type, random_.pick(std::array<std::size_t, 5>{
                                       count, count, count & ~7U, width - 1, 1}));
    }
    if (guard == Guard::divisor && !random_.one_in(3)) {
        const Node divisor = constant(type);
        return divisor.bits == 0 || divisor.bits == mask_of(type) ? make_constant(type, 3)
                                                                  : divisor;
    }
    const bool is_repeated = guard != Guard::none;
    return guarded(value(type, is_repeated ? std::min(depth, 1U) : depth), guard, operation.result);
}

Node Builder::guarded(Node operand, Guard guard, Type result) {
    const Type type = operand.type();
    const Node zero = make_constant(type, 0);
    if (guard == Guard::divisor) {
        if (random_.one_in(2)) return binary("or", std::move(operand), make_constant(type, 1));
        return selected(compared("eq", operand, zero), make_constant(type, 1), operand);
    }
    // Most NaNs can be left to the repairs, which drop the threads that meet one.
    if (guard == Guard::not_nan && random_.one_in(3)) {
        return selected(compared("eq", operand, operand), operand, zero);
    }
    if (guard != Guard::in_range) return operand;
    const unsigned power = std::min(width_of(result) - 2, type == Type::f16 ? 15U : 62U);
    const auto top = static_cast<double>(Bits{1} << power);
    const Node high = make_constant(type, bits_of_real(type, top));
    const Node low = make_constant(type, bits_of_real(type, is_signed(result) ? -top : 1));
    if (random_.one_in(2)) return binary("min", binary("max", std::move(operand), low), high);
    Node fits = compared("ge", operand, low);
    fits = binary("and", std::move(fits), compared("le", operand, high));
    return selected(std::move(fits), operand, zero);
}

Node Builder::bounded(unsigned limit) {
    if (limit == 1) return make_index(0);
    for (const VariableId id : context_.visible) {
        const Bits known = facts_[id].limit;
        if (known != 0 && known <= limit && !random_.one_in(3)) {
            return converted(use_variable(id), Type::u32);
        }
    }
    if (!context_.in_function && input_count_ < 10 && random_.one_in(4)) {
        const bool is_uniform = swarm_.weight(Choice::parameter) != 0 && random_.one_in(2);
        const ShapeId shape = shape_of(random_.pick(swarm_.integers));
        const VariableId id =
            new_input(shape, is_uniform ? Home::parameter : Home::global, std::min(limit, 128U));
        return converted(tree_.read(id), Type::u32);
    }
    const Type type = random_.pick(swarm_.integers);
    Node any = converted(value(type, random_.one_in(4) ? 1 : 0), Type::u32);
    if (random_.one_in(6)) return binary("min", std::move(any), make_index(limit - 1));
    if (std::has_single_bit(limit)) return binary("and", std::move(any), make_index(limit - 1));
    return binary("rem", std::move(any), make_index(limit));
}

Node Builder::converted(Node node, Type to) {
    if (node.type() == to) return node;
    const Operation* cast = cast_operation(node.type(), to);
    if (!swarm_.allows(cast)) {
        if (context_.in_function || node.kind == Kind::constant) return constant(to);
        return tree_.read(new_input(shape_of(to)));
    }
    if (node.kind == Kind::constant)
        return make_constant(to, cast->evaluate(&node.bits).value_or(0));
    return make_operation(*cast, {guarded(std::move(node), cast->guards[0], to)});
}

Node Builder::apply(const Operation* operation, Type result, std::vector<Node> operands) {
    if (!swarm_.allows(operation)) return converted(std::move(operands[0]), result);
    for (std::size_t i = 0; i < operands.size(); ++i) {
        operands[i] = converted(std::move(operands[i]), operation->operands[i]);
    }
    return make_operation(*operation, std::move(operands));
}

Node Builder::binary(std::string_view stem, Node a, Node b) {
    const Type type = a.type();
    std::vector<Node> operands;
    operands.push_back(std::move(a));
    operands.push_back(std::move(b));
    return apply(typed_operation(stem, type), type, std::move(operands));
}

Node Builder::compared(std::string_view stem, Node a, Node b) {
    return converted(binary(stem, std::move(a), std::move(b)), Type::boolean);
}

Node Builder::selected(Node test, Node a, Node b) {
    if (is_scalar(a.shape) && !swarm_.allows(typed_operation("select", a.type()))) return a;
    const ShapeId shape = a.shape;
    return make_node(Kind::select, shape, std::move(test), std::move(a), std::move(b));
}

}  // namespace miscue::fuzz
