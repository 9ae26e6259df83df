#include "fuzz/language/generate/swarm.hpp"

#include <algorithm>

#include "fuzz/language/generate/weights.hpp"

namespace miscue::fuzz {
namespace {

static_assert(weights::choices.size() == static_cast<std::size_t>(Choice::end));
static_assert(std::ranges::is_sorted(weights::choices, {}, &weights::OfChoice::choice));

struct OperationGroup {
    weights::OfGroup row;
    std::vector<std::vector<const Operation*>> kins;
    bool needs_floats = true;
};

bool touches(const Operation& operation, auto is_wanted) {
    return is_wanted(operation.result) || std::ranges::any_of(operation.operands, is_wanted);
}

const std::vector<OperationGroup>& operation_groups() {
    static const auto groups = [] {
        std::vector<OperationGroup> all;
        all.reserve(weights::groups.size());
        for (const weights::OfGroup& row : weights::groups) all.push_back({row, {}});
        for (const Operation& operation : operations()) {
            auto group = std::ranges::find(all, operation.group,
                                           [](const auto& known) { return known.row.group; });
            if (group == all.end()) {
                const weights::OfGroup row{operation.group, weights::other_group};
                group = all.insert(group, OperationGroup{row, {}});
            }
            auto kin = std::ranges::find(group->kins, operation.kin,
                                         [](const auto& variants) { return variants[0]->kin; });
            if (kin == group->kins.end()) kin = group->kins.emplace(kin);
            kin->push_back(&operation);
            group->needs_floats &= touches(operation, is_float);
        }
        return all;
    }();
    return groups;
}

}  // namespace

Swarm::Swarm(const Request& request, Random& random) : request_(request) {
    for (const weights::OfChoice& row : weights::choices) {
        const bool is_drawn = random.percent(row.programs);
        const auto scaled = static_cast<unsigned>(row.weight * 2 << random.below(3)) / 4;
        if (is_drawn && allows(row.feature))
            weights_[static_cast<std::size_t>(row.choice)] = scaled;
    }
    draw_types(random);
    draw_operations(random);
    static constexpr std::array every_comparison{"eq", "ne", "lt", "le", "gt", "ge"};
    for (std::size_t n = random.between(2, 8); n > 0; --n) {
        comparisons.emplace_back(random.pick(every_comparison));
    }
    for (std::size_t n = random.between(1, 5); n > 0; --n) {
        idioms.push_back(random.pick(weights::idioms));
    }
    depth = static_cast<unsigned>(random.weighted(weights::expression_depth));
    statements = random.between(weights::fewest_statements, weights::most_statements);
}

void Swarm::draw_types(Random& random) {
    for (std::size_t n = random.weighted(weights::integer_type_count); n > 0; --n) {
        integers.push_back(integer_types[random.weighted(weights::integer_type)]);
    }
    const bool in_narrow_run =
        request_.seed / weights::seeds_in_run % weights::runs_for_each_narrow == 1;
    if (random.percent(weights::with_float)) types.push_back(Type::f32);
    if (random.percent(weights::with_double)) types.push_back(Type::f64);
    if (in_narrow_run && random.percent(weights::with_half)) types.push_back(Type::f16);
    if (in_narrow_run && request_.arch >= 80 && random.percent(weights::with_bfloat16)) {
        types.push_back(Type::bf16);
    }
    if (!types.empty()) {
        integers.resize(std::min(integers.size(), random.between(1, 2)));
        types.push_back(types.back());
    }
    types.insert(types.end(), integers.begin(), integers.end());
}

void Swarm::draw_operations(Random& random) {
    const auto& groups = operation_groups();
    std::vector<unsigned> chances;
    for (const OperationGroup& group : groups) {
        const bool has_type = group.row.needs ? std::ranges::count(types, *group.row.needs) != 0
                                              : !group.needs_floats || is_float(types[0]);
        chances.push_back(has_type && !group.kins.empty() ? group.row.weight : 0);
    }
    // A favourite lets the members of a rare group meet each other.
    chances[random.weighted(chances)] *= 4;
    std::size_t count = random.weighted(weights::kin_count);
    if (random.percent(weights::with_many_kins)) count *= 4;
    for (std::size_t tries = 4 * count; tries > 0 && kins.size() < count; --tries) {
        const auto& in_group = groups[random.weighted(chances)].kins;
        draw_kin(in_group[random.below(in_group.size())], random);
    }
}

void Swarm::draw_kin(const std::vector<const Operation*>& variants, Random& random) {
    const auto is_own = [&](Type type) { return std::ranges::count(types, type) != 0; };
    const auto needs_header = [&](Type type) { return !header_of(type).empty() && !is_own(type); };
    std::vector<const Operation*> own;
    std::vector<const Operation*> foreign;
    for (const Operation* variant : variants) {
        if (!allows(variant) || touches(*variant, needs_header)) continue;
        const bool fits = !variant->operands.empty() && is_own(variant->operands[0]);
        // Total forms come in as repairs.
        if (variant->name.starts_with("wrapping_") && !random.one_in(4)) continue;
        (fits ? own : foreign).push_back(variant);
    }
    if (!foreign.empty() && (own.empty() || random.one_in(8))) {
        own.push_back(random.pick(foreign));
        own.push_back(random.pick(foreign));
    }
    if (!own.empty()) kins.push_back(std::move(own));
}

Choice Swarm::draw(Choice first, Choice last, Random& random) const {
    const auto begin = static_cast<std::size_t>(first);
    const auto range =
        std::span(weights_).subspan(begin, static_cast<std::size_t>(last) - begin + 1);
    if (std::ranges::max(range) == 0) return first;
    return static_cast<Choice>(begin + random.weighted(range));
}

bool Swarm::allows(const Operation* operation) const {
    return operation != nullptr && operation->min_arch <= request_.arch &&
           !request_.without.contains(operation->name);
}

bool Swarm::allows(std::string_view feature) const {
    return request_.without.empty() || !request_.without.contains(std::string(feature));
}

}  // namespace miscue::fuzz
