// Finds variables, and their parts, to read, write or point at.
#include <algorithm>

#include "fuzz/language/generate/builder.hpp"

namespace miscue::fuzz {

Node Builder::use_variable(VariableId id) {
    facts_[id].is_unread = false;
    return tree_.read(id);
}

/// What a variable stands for to the thread: a pointer's target, or its own slot of a shared array.
Node Builder::whole(VariableId id) {
    const Variable& variable = tree_.variables[id];
    const Shape& shape = tree_.shapes[variable.shape];
    const ShapeId element = shape.element;
    if (variable.home == Home::shared) {
        return make_node(Kind::element, element, tree_.read(id), make_thread_index());
    }
    if (shape.form != Form::pointer) return tree_.read(id);
    Node index = index_below(facts_[id].extent);
    return make_node(Kind::pointee, element, tree_.read(id), std::move(index));
}

Node Builder::index_below(unsigned count) {
    if (swarm_.has_trait(Choice::dynamic_index, random_)) {
        // An index may read an array in its turn, but not for ever.
        if (!std::exchange(in_index_, true)) {
            Node index = bounded(count);
            in_index_ = false;
            return index;
        }
    }
    return make_index(random_.below(count));
}

bool Builder::holds(ShapeId id, Wanted wanted, Use use) const {
    if (wanted ? id == *wanted : is_scalar(id)) return true;
    const Shape& shape = tree_.shapes[id];
    if (shape.form == Form::array) return holds(shape.element, wanted, use);
    if (use == Use::address && shape.packed) return false;
    return std::ranges::any_of(shape.fields, [&](const Field& field) {
        return (use != Use::address || field.bits == 0) && holds(field.shape, wanted, use);
    });
}

Node Builder::descend(Node place, Wanted wanted, Use use) {
    while (wanted ? place.shape != *wanted : !is_scalar(place.shape)) {
        const Shape shape = tree_.shapes[place.shape];
        if (shape.form == Form::array) {
            Node index = index_below(shape.count);
            place = make_node(Kind::element, shape.element, std::move(place), std::move(index));
            continue;
        }
        std::vector<unsigned> fitting;
        for (unsigned i = 0; i < shape.fields.size(); ++i) {
            const Field& field = shape.fields[i];
            if ((use != Use::address || field.bits == 0) && holds(field.shape, wanted, use)) {
                fitting.push_back(i);
            }
        }
        place = tree_.part_of(std::move(place), random_.pick(fitting));
    }
    return place;
}

std::optional<Node> Builder::find_place(Wanted wanted, Use use) {
    std::vector<VariableId> roots;
    std::vector<unsigned> chances;
    const auto consider = [&](VariableId id, unsigned chance) {
        const Variable& variable = tree_.variables[id];
        const Shape& shape = tree_.shapes[variable.shape];
        const bool is_pointer = shape.form == Form::pointer;
        if (use != Use::read && facts_[id].is_fixed && !is_pointer) return;
        const ShapeId own =
            is_pointer || variable.home == Home::shared ? shape.element : variable.shape;
        if (!holds(own, wanted, use)) return;
        roots.push_back(id);
        const bool is_due = use == Use::read && facts_[id].is_unread;
        chances.push_back(chance * (is_due ? 4 : 1) *
                          (own == variable.shape && is_scalar(own) ? 1 : 2));
    };
    for (const VariableId id : context_.visible) consider(id, 3);
    for (const VariableId id : inputs_) {
        if (context_.in_function || tree_.variables[id].home != Home::global) continue;
        if (!facts_[id].is_loaded || !facts_[id].is_fixed) consider(id, 2);
    }
    if (roots.empty()) return std::nullopt;
    const VariableId id = roots[random_.weighted(chances)];
    // What a pointer reaches may change unseen, and an aggregate is seldom read in full.
    facts_[id].is_unread = use != Use::read || (facts_[id].is_unread && random_.one_in(2) &&
                                                !is_scalar(tree_.variables[id].shape));
    return descend(whole(id), wanted, use);
}

std::optional<Node> Builder::find_aggregate(Use use) {
    if (aggregates_.empty()) return std::nullopt;
    return find_place(random_.pick(aggregates_), use);
}

std::optional<Builder::Pointer> Builder::pointer_to(ShapeId target) {
    std::optional<Node> place = find_place(target, Use::address);
    if (!place) return std::nullopt;
    unsigned extent = 1;
    if (place->kind == Kind::element && place->kids[1].kind == Kind::constant) {
        if (random_.one_in(2)) place->kids[1].bits = 0;
        extent = tree_.shapes[place->kids[0].shape].count - place->kids[1].bits;
    }
    return Pointer{make_node(Kind::address, tree_.shapes.pointer(target), std::move(*place)),
                   extent};
}

void Builder::add_pointer(Statements& out) {
    std::optional<Node> sample = random_.one_in(3) ? find_aggregate(Use::address) : std::nullopt;
    if (!sample) sample = find_place(std::nullopt, Use::address);
    if (!sample || tree_.shapes[sample->shape].form == Form::array) return;
    std::optional<Pointer> pointer = pointer_to(sample->shape);
    if (!pointer) return;
    for (std::size_t more = swarm_.allows("pointer.select") ? random_.below(3) : 0; more > 0;
         --more) {
        std::optional<Pointer> other = pointer_to(sample->shape);
        if (!other || same_text(other->node, pointer->node)) continue;
        pointer->node = selected(condition(0), std::move(other->node), std::move(pointer->node));
        pointer->extent = std::min(pointer->extent, other->extent);
    }
    const VariableId id = declare(out, pointer->node.shape, pointer->node);
    facts_[id].extent = pointer->extent;
    if (random_.one_in(2)) {
        Node target = descend(whole(id), std::nullopt, Use::write);
        Node stored = value(target.type(), swarm_.depth);
        add_store(out, std::move(target), std::move(stored));
    }
}

}  // namespace miscue::fuzz
