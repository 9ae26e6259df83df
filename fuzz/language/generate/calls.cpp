// Device functions, each made for the arguments of its first call.
#include <algorithm>

#include "fuzz/language/generate/builder.hpp"

namespace miscue::fuzz {

/// Only for a scalar, or an aggregate of which a value is in sight.
Node Builder::passed_value(ShapeId shape) {
    if (is_scalar(shape)) return value(type_of(shape), random_.between(0, swarm_.depth));
    return *whole_value(shape);
}

std::uint32_t Builder::new_function(const std::vector<Pointer>& arguments) {
    Context inner;
    inner.nesting = context_.nesting + 1;
    inner.loops = context_.loops;
    inner.in_function = true;
    inner.is_converged = false;
    Context outer = std::exchange(context_, std::move(inner));
    Function function;
    bool has_pointer = false;
    for (const Pointer& argument : arguments) {
        const VariableId id = new_variable({.shape = argument.node.shape});
        facts_[id] = {.is_unread = true, .extent = argument.extent};
        has_pointer |= tree_.shapes[argument.node.shape].form == Form::pointer;
        function.parameters.push_back(id);
    }
    context_.visible = function.parameters;
    Statements& body = function.body.kids;
    if (!has_pointer || !random_.one_in(3)) {
        const bool gives_aggregate = swarm_.weight(Choice::aggregate) != 0 && random_.one_in(2);
        const ShapeId result = gives_aggregate ? aggregate_shape(false) : shape_of(drawn_type());
        function.result = new_variable({.shape = result});
        context_.result = result;
        if (!is_scalar(result)) declare(body, result, initial_value(result, 1));
    }
    add_statements(body, random_.between(1, 4));
    if (has_pointer) add_statement(body, Choice::assign);
    if (context_.result)
        body.push_back(make_statement(Kind::give_back, passed_value(*context_.result)));
    context_ = std::move(outer);

    if (swarm_.has_trait(Choice::no_inline, random_) || !swarm_.allows("call")) {
        function.inlining = Inlining::never;
    } else if (random_.one_in(3)) {
        function.inlining = Inlining::forced;
    }
    const auto index = static_cast<std::uint32_t>(tree_.functions.size());
    if (std::ranges::all_of(arguments,
                            [](auto& argument) { return is_scalar(argument.node.shape); })) {
        reusable_functions_.push_back(index);
    }
    tree_.functions.push_back(std::move(function));
    return index;
}

void Builder::add_call(Statements& out) {
    Node call = make_statement(Kind::call);
    if (!reusable_functions_.empty() && random_.one_in(2)) {
        call.ref = random_.pick(reusable_functions_);
        for (const VariableId id : std::vector(tree_.functions[call.ref].parameters)) {
            call.kids.push_back(passed_value(tree_.variables[id].shape));
        }
    } else {
        std::vector<Pointer> arguments;
        for (std::size_t n = random_.between(2, 4); n > 0; --n) {
            const std::optional<Node> found =
                random_.one_in(3) ? find_aggregate(Use::read) : std::nullopt;
            const Node* known =
                found && tree_.shapes[found->shape].form != Form::array ? &*found : nullptr;
            const ShapeId shape = known != nullptr ? known->shape : shape_of(drawn_type());
            const bool by_pointer = swarm_.allows("pointer") && random_.one_in(4);
            std::optional<Pointer> pointer = by_pointer ? pointer_to(shape) : std::nullopt;
            arguments.push_back(
                pointer
                    ? *pointer
                    : Pointer{known != nullptr ? *known : value(type_of(shape), random_.below(2))});
        }
        call.ref = new_function(arguments);
        for (Pointer& argument : arguments) call.kids.push_back(std::move(argument.node));
    }
    const std::optional<VariableId> result = tree_.functions[call.ref].result;
    if (!result) {
        out.push_back(std::move(call));
        return;
    }
    const ShapeId shape = call.shape = tree_.variables[*result].shape;
    declare(out, shape, std::move(call));
}

}  // namespace miscue::fuzz
