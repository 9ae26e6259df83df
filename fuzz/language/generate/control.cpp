// Branches, switches and jumps.
#include <algorithm>

#include "fuzz/language/generate/builder.hpp"

namespace miscue::fuzz {

void Builder::add_branch(Statements& out) {
    Node test = condition(random_.below(swarm_.depth + 1));
    Node taken = divergent(random_.between(1, 4));
    Node otherwise;
    if (random_.one_in(8)) {
        // Two arms that nearly agree invite hoisting, sinking and merging.
        for (const Node& statement : taken.kids) {
            if (statement.kind != Kind::assign) break;
            otherwise.kids.push_back(statement);
        }
        if (!otherwise.is_empty()) {
            Node& stored = otherwise.kids[random_.below(otherwise.kids.size())].kids[1];
            if (stored.kind == Kind::operation) {
                const std::size_t kid = random_.below(stored.kids.size());
                stored.kids[kid] = operand_for(*stored.operation, kid, 0);
            } else if (is_scalar(stored.shape)) {
                stored = value(stored.type(), 1);
            }
        }
    } else if (random_.one_in(2)) {
        otherwise = divergent(random_.between(1, 3));
    }
    out.push_back(
        make_statement(Kind::branch, std::move(test), std::move(taken), std::move(otherwise)));
}

void Builder::add_switch(Statements& out) {
    const Type type = random_.pick(swarm_.integers);
    const bool is_dense = !random_.one_in(3);
    const std::size_t arms = random_.between(2, is_dense ? 7 : 4);
    const bool is_bounded = is_dense && !random_.one_in(3);
    Node selector =
        is_bounded ? converted(bounded(random_.between(arms, 8)), type) : value(type, 1);
    Node choice = make_statement(Kind::choice, std::move(selector));
    const Bits middle = constant(type).bits;
    const Bits first = is_bounded ? 0 : middle - random_.below(arms);
    const std::size_t default_arm = random_.below(2 * arms);
    // Arms that only set one variable to constants can become a table.
    const std::optional<Node> target =
        random_.one_in(3) ? find_place(std::nullopt, Use::write) : std::nullopt;
    std::vector<Bits> labels;
    for (std::size_t i = 0; i < arms; ++i) {
        const Bits label = (is_dense ? first + i : constant(type).bits) & mask_of(type);
        if (std::ranges::count(labels, label) != 0) continue;
        labels.push_back(label);
        constants_.push_back(make_constant(type, label));
        Node body;
        if (target) {
            add_store(body.kids, *target, constant(target->type()));
        } else if (!random_.one_in(8)) {
            body = divergent(random_.one_in(4) ? 2 : 1);
        }
        if (!body.is_empty() && !random_.one_in(5))
            body.kids.push_back(make_statement(Kind::leave));
        Node arm = make_statement(Kind::arm, std::move(body));
        arm.bits = label;
        arm.style = i == default_arm ? 1 : 0;
        choice.kids.push_back(std::move(arm));
    }
    out.push_back(std::move(choice));
}

void Builder::add_jump(Statements& out, Kind kind) {
    Node test = condition(random_.below(2));
    Node taken = random_.one_in(4) ? divergent(1) : Node{};
    Node jump = make_statement(kind);
    if (kind == Kind::give_back && context_.result) {
        jump.kids.push_back(passed_value(*context_.result));
    } else if (kind == Kind::give_back && !context_.in_function) {
        some_returned_ = true;
        if (auto last = find_place(std::nullopt, Use::read)) add_output(taken.kids, *last);
    }
    taken.kids.push_back(std::move(jump));
    out.push_back(make_statement(Kind::branch, std::move(test), std::move(taken), Node{}));
}

}  // namespace miscue::fuzz
