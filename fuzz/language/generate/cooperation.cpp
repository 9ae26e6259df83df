// What threads do together. Outside an exchange or a reduction, which barriers enclose, each thread
// uses only its own slot of a shared array.
#include <algorithm>
#include <array>

#include "fuzz/language/generate/builder.hpp"

namespace miscue::fuzz {
namespace {

Node make_barrier(Reach reach) {
    return {.kind = Kind::barrier, .style = static_cast<std::uint8_t>(reach)};
}

Node make_collective(Collective collective, Type result, std::vector<Node> operands) {
    return {.kind = Kind::collective,
            .shape = shape_of(result),
            .style = static_cast<std::uint8_t>(collective),
            .kids = std::move(operands)};
}

/// The nearest type that the warp functions and atomics take.
Type word_type(Type type) {
    return size_of(type) >= 4 ? type : integer_type(32, is_signed(type));
}

}  // namespace

void Builder::add_shared(Statements& out) {
    if (context_.nesting > 0 || !swarm_.allows("array")) return;
    const bool holds_aggregates = swarm_.weight(Choice::aggregate) != 0 && random_.one_in(2);
    ShapeId element = holds_aggregates ? aggregate_shape(false) : shape_of(drawn_type());
    if (tree_.shapes.layout(element).size > 32 || shared_arrays_++ >= 4) return;
    Node first =
        is_scalar(element) ? value(type_of(element), 1) : tree_.read(add_aggregate(out, element));
    const VariableId id = declare(out, tree_.shapes.array(element, tree_.threads), std::nullopt);
    tree_.variables[id].home = Home::shared;
    add_store(out, whole(id), std::move(first));
}

std::optional<VariableId> Builder::find_shared() {
    if (!context_.is_converged || some_returned_) return std::nullopt;
    std::vector<VariableId> arrays;
    for (const VariableId id : context_.visible) {
        if (tree_.variables[id].home == Home::shared) arrays.push_back(id);
    }
    return arrays.empty() ? std::nullopt : std::optional(random_.pick(arrays));
}

void Builder::add_exchange(Statements& out) {
    const std::optional<VariableId> array = find_shared();
    if (!array) return;
    const Reach reach = random_.one_in(4) ? Reach::warp : Reach::block;
    out.push_back(make_barrier(reach));
    for (std::size_t n = random_.between(1, 3); n > 0; --n) {
        Node slot = whole(*array);
        Node& index = slot.kids[1];
        const Node distance = make_index(random_.between(1, reach == Reach::warp ? 31 : 4));
        if (reach == Reach::warp || random_.one_in(4)) {
            index = binary("xor", index, distance);
        } else if (random_.one_in(2)) {
            index = binary("and", binary("add", index, distance), make_index(tree_.threads - 1));
        } else {
            index = random_.one_in(2) ? bounded(tree_.threads) : make_index(n);
        }
        const ShapeId shape = slot.shape;
        declare(out, shape, std::move(slot));
    }
    out.push_back(make_barrier(reach));
}

/// Halves a shared array down to its first slot.
void Builder::add_reduction(Statements& out) {
    const std::optional<VariableId> array = context_.loops == 0 ? find_shared() : std::nullopt;
    if (!array) return;
    const Node own = whole(*array);
    const Operation* operation = drawn_operation([&](const Operation& some) {
        return shape_of(some.result) == own.shape && some.operands == std::vector(2, some.result) &&
               some.guards[1] == Guard::none;
    });
    if (operation == nullptr) return;
    LoopHead head =
        counted_head(make_index(tree_.threads >> random_.between(1, 4)), "gt", make_index(0), 1);
    context_.visible.pop_back();
    const Node stride = tree_.read(head.start.ref);
    head.step.kids[1] = binary("shr", stride, make_index(1));
    Node other = own;
    other.kids[1] = binary("add", make_thread_index(), stride);
    Node merge;
    add_store(merge.kids, own, make_operation(*operation, {own, other}));
    Node step = make_statement(Kind::branch, compared("lt", make_thread_index(), stride),
                               std::move(merge), Node{});
    out.push_back(make_barrier(Reach::block));
    out.push_back(make_statement(
        Kind::loop, std::move(head.start), std::move(head.condition), std::move(head.step),
        make_statement(Kind::block, std::move(step), make_barrier(Reach::block))));
}

void Builder::add_collective(Statements& out) {
    const bool is_whole = context_.is_converged && !some_returned_;
    if (!is_whole && !context_.members) return;
    // A shuffle needs the other lane to take part, and a barrier the whole block.
    const auto first = static_cast<std::size_t>(is_whole ? Collective::shuffle : Collective::any);
    const auto last =
        static_cast<std::size_t>(is_whole ? Collective::block_or : Collective::reduce_xor);
    const auto collective = static_cast<Collective>(
        random_.between(first, is_whole && random_.one_in(4) ? first + 3 : last));
    const Node mask = is_whole ? make_index(~0U) : tree_.read(*context_.members);
    Node made;
    if (collective <= Collective::shuffle_xor) {
        const Type type = word_type(plain_type());
        const unsigned width = random_.one_in(3) ? 2U << random_.below(4) : warp_threads;
        Node shuffled = value(type, 1);
        Node lane = random_.one_in(3) ? bounded(width) : make_index(random_.below(width));
        made = make_collective(collective, type, {shuffled, mask, lane});
        made.bits = width;
    } else if (collective <= Collective::ballot) {
        const Type result = collective == Collective::ballot ? Type::u32 : Type::boolean;
        made = make_collective(collective, result, {condition(1), mask});
    } else if (collective == Collective::match) {
        const Type type = word_type(random_.pick(swarm_.integers));
        made = make_collective(collective, Type::u32, {value(type, 1), mask});
    } else if (collective <= Collective::reduce_xor) {
        if (tree_.request.arch < 80) return;
        const bool has_sign =
            collective == Collective::reduce_min || collective == Collective::reduce_max;
        const Type type = has_sign && random_.one_in(2) ? Type::i32 : Type::u32;
        made = make_collective(collective, type, {value(type, 1), mask});
    } else {
        const Type result = collective == Collective::block_count ? Type::i32 : Type::boolean;
        made = make_collective(collective, result, {condition(1)});
    }
    const ShapeId shape = made.shape;
    declare(out, shape, std::move(made));
}

/// A branch whose lanes know of each other through a ballot.
void Builder::add_masked_region(Statements& out) {
    if (!context_.is_converged || some_returned_) return;
    const VariableId flag = declare(out, shape_of(Type::boolean), condition(1));
    const VariableId members = declare(
        out, shape_of(Type::u32),
        make_collective(Collective::ballot, Type::u32, {tree_.read(flag), make_index(~0U)}));
    facts_[flag] = facts_[members] = {.is_fixed = true};
    Statements first;
    Node body = nested(2, [&](Context& inner) {
        inner.is_converged = inner.may_jump = inner.may_return = false;
        inner.members = members;
        add_statement(first, Choice::collective);
    });
    body.kids.insert(body.kids.begin(), first.begin(), first.end());
    out.push_back(make_statement(Kind::branch, tree_.read(flag), std::move(body), Node{}));
}

/// One kind of atomic on an array of its own, whose results are not used: no order can show.
void Builder::add_atomic(Statements& out) {
    if (context_.in_function || !swarm_.allows("array")) return;
    const auto atomic =
        static_cast<Atomic>(random_.below(static_cast<std::size_t>(Atomic::bit_xor) + 1));
    const bool orders = atomic == Atomic::min || atomic == Atomic::max;
    const Type drawn = word_type(random_.pick(swarm_.integers));
    const Type type =
        integer_type(atomic == Atomic::sub ? 32 : width_of(drawn), orders && is_signed(drawn));
    const unsigned count = random_.pick(std::array{1, 4, 32});
    Node index = count > 1 && swarm_.allows("dynamic-index") ? bounded(count) : make_index(0);
    Node operand = value(type, random_.below(swarm_.depth + 1));
    const VariableId totals =
        new_variable({.shape = tree_.shapes.array(shape_of(type), count),
                      .home = Home::common,
                      .data = std::make_shared<const Cells>(count, random_value(type, random_))});
    Node update = make_statement(
        Kind::atomic,
        make_node(Kind::element, shape_of(type), tree_.read(totals), std::move(index)),
        std::move(operand));
    update.style = static_cast<std::uint8_t>(atomic);
    out.push_back(std::move(update));
}

}  // namespace miscue::fuzz
