// The kernel's inputs. Their values come last, when the program's constants are known.
#include <algorithm>
#include <array>

#include "fuzz/language/generate/builder.hpp"

namespace miscue::fuzz {

VariableId Builder::new_input(ShapeId shape, Home home, Bits limit) {
    const VariableId id = new_variable({.shape = shape, .home = home});
    facts_[id].limit = limit;
    facts_[id].is_fixed = limit != 0 || tree_.shapes.has_bit_fields(shape) ||
                          !swarm_.has_trait(Choice::update_inputs, random_);
    inputs_.push_back(id);
    ++input_count_;
    return id;
}

Node Builder::parameter_leaf(Type type) {
    const bool is_constant =
        is_integer(type) && swarm_.allows("constant-memory") && random_.one_in(5);
    std::vector<VariableId> known;
    for (const VariableId id : inputs_) {
        const Variable& input = tree_.variables[id];
        if (input.shape == shape_of(type) && input.home != Home::global) known.push_back(id);
    }
    if (!known.empty() && (input_count_ > 12 || !random_.one_in(known.size() + 1))) {
        return tree_.read(random_.pick(known));
    }
    return tree_.read(new_input(shape_of(type), is_constant ? Home::constant : Home::parameter));
}

Node Builder::table_leaf(Type type) {
    if (!swarm_.allows("array")) return constant(type);
    const bool is_constant =
        is_integer(type) && swarm_.allows("constant-memory") && random_.one_in(2);
    const ShapeId shape = tree_.shapes.array(shape_of(type), 4U << random_.below(2));
    const auto known = std::ranges::find_if(inputs_, [&](VariableId id) {
        return tree_.variables[id].shape == shape && tree_.variables[id].home != Home::global;
    });
    const VariableId id = known != inputs_.end()
                              ? *known
                              : new_input(shape, is_constant ? Home::constant : Home::common);
    return descend(tree_.read(id), shape_of(type), Use::read);
}

/// `earlier` holds the thread's other inputs, as constants.
Bits Builder::input_value(Type type, const std::vector<Node>& earlier) {
    if (type == Type::boolean) return random_.below(2);
    const std::size_t source = random_.below(100);
    const std::vector<Node>& related = source < 16 ? earlier : constants_;
    if (source >= 30 || related.empty()) {
        if (source < 85 || is_float(type)) return random_value(type, random_);
        const Bits low = lowest_of(type);
        return random_.pick(std::array<Bits, 6>{0, 1, mask_of(type), low, low, highest_of(type)});
    }
    const Node& other = related[random_.below(related.size())];
    if (is_float(type) || is_float(other.type())) {
        if (other.type() != type) return random_value(type, random_);
        return other.bits ^ (random_.one_in(3) ? top_bit_of(type) : 0);
    }
    const auto bits = static_cast<Bits>(extended(other.type(), other.bits));
    return random_.pick(std::array{bits, bits, bits, bits + 1, bits - 1, -bits, ~bits}) &
           mask_of(type);
}

void Builder::fill_inputs() {
    std::vector<std::vector<Node>> by_thread(tree_.threads);
    for (const VariableId id : inputs_) {
        Variable& input = tree_.variables[id];
        const std::vector<Leaf> leaves = tree_.shapes.layout(input.shape).leaves;
        const Bits limit = facts_[id].limit;
        // Small values leave signed arithmetic as it is, with all that the optimiser concludes.
        const bool is_tame = swarm_.has_trait(Choice::tame_inputs, random_);
        const std::size_t count = input.home == Home::global ? tree_.threads : 1;
        Cells cells;
        cells.reserve(count * leaves.size());
        for (std::size_t thread = 0; thread < count; ++thread) {
            for (const Leaf& leaf : leaves) {
                Bits bits =
                    limit != 0 ? random_.below(limit) : input_value(leaf.type, by_thread[thread]);
                if (is_tame && limit == 0 && is_integer(leaf.type) && width_of(leaf.type) >= 32) {
                    bits = fit_field(leaf.type, width_of(leaf.type) / 2 - 1, bits);
                }
                cells.push_back(fit_field(leaf.type, leaf.bits, bits));
                if (by_thread[thread].size() < 12)
                    by_thread[thread].push_back(make_constant(leaf.type, cells.back()));
            }
        }
        input.data = std::make_shared<const Cells>(std::move(cells));
    }
}

}  // namespace miscue::fuzz
