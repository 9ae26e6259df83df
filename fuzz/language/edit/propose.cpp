// Lists the edits that are worth a try, each with a guess at how much it removes.
#include <algorithm>
#include <array>

#include "fuzz/language/edit/actions.hpp"
#include "fuzz/language/oracle/oracle.hpp"
#include "fuzz/language/tree/usage.hpp"

namespace miscue::fuzz {
namespace {

constexpr unsigned hoist_depth = 3;

/// The value that an expression had every time, if there is one.
std::optional<Bits> only_value(const Observed& observed) {
    std::optional<Bits> value;
    for (std::size_t thread = 0; thread < observed.seen.size(); ++thread) {
        if (!observed.seen[thread]) continue;
        if (!value) value = observed.first[thread];
        if (observed.first[thread] != *value || observed.last[thread] != *value)
            return std::nullopt;
    }
    return value;
}

class Proposer {
public:
    explicit Proposer(const Tree& tree) : tree_(tree), usage_(tree), whole_(complexity_of(tree)) {
        evaluate_program(tree, nullptr, &observed_);
        walk_tree(tree, [&](const Node& node) {
            outputs_ += is_output(tree, node) ? 1 : 0;
            if (node.kind == Kind::declare) defined_by_[node.ref] = weight_of(node);
        });
        walk(tree.functions[0].body, [&](const Node& node) {
            if (node.kind != Kind::variable) return;
            const Home home = tree.variables[node.ref].home;
            has_uniform_ |= home == Home::parameter || home == Home::constant;
        });
    }

    std::vector<Edit> all() {
        for (const Function& function : tree_.functions) {
            in_kernel_ = &function == tree_.functions.data();
            visit_kids(function.body, function.body);
        }
        for (const ShapeId id : usage_.shapes) for_record(id);
        for (const VariableId id : usage_.arguments) {
            const Variable& buffer = tree_.variables[id];
            if (!is_scalar(buffer.shape) && buffer.home != Home::common)
                propose(30, id, Action::split);
        }
        std::ranges::sort(proposals_, {},
                          [](const Proposal& p) { return std::pair(-p.gain, p.edit); });
        std::vector<Edit> edits;
        edits.reserve(proposals_.size());
        for (const Proposal& proposal : proposals_) edits.push_back(proposal.edit);
        return edits;
    }

private:
    struct Proposal {
        std::int64_t gain;
        Edit edit;
    };

    /// A node's cost with that of all that only it needs, roughly.
    [[nodiscard]] std::int64_t weight_of(const Node& root) const {
        std::int64_t weight = 0;
        walk(root, [&](const Node& node) {
            weight += cost_of(tree_, node);
            if (node.kind != Kind::variable) return;
            const auto found = defined_by_.find(node.ref);
            if (found != defined_by_.end())
                weight += found->second / usage_.variables[node.ref].mentions;
        });
        return weight;
    }

    void propose(std::int64_t gain, std::uint32_t node, Action action, std::uint64_t argument = 0) {
        if (gain > 0)
            proposals_.push_back({gain, {node, static_cast<std::uint16_t>(action), argument}});
    }

    void visit_kids(const Node& parent, const Node& statement) {
        for (std::size_t i = 0; i < parent.kids.size(); ++i) {
            const Node& node = parent.kids[i];
            const bool is_statement = node.kind >= Kind::block || parent.kind == Kind::block;
            if (is_statement) {
                for_statement(node, parent);
            } else if (!is_scalar(node.shape)) {
                for_aggregate(node, parent);
            } else if (!parent.needs_place(i)) {
                for_scalar(node, parent, statement);
            }
            if (node.kind == Kind::call && tree_.functions[node.ref].inlining != Inlining::free) {
                propose(2, node.id, Action::plain_style);
            }
            visit_kids(node, parent.kind == Kind::block ? node : statement);
            if (node.kind == Kind::assign) stores_.emplace_back(node.kids[0], &node.kids[1]);
            if (node.kind == Kind::declare && !node.kids.empty())
                note_store(tree_.read(node.ref), node.kids[0]);
        }
    }

    void note_store(const Node& place, const Node& value) {
        if (value.is_pure()) stores_.emplace_back(place, &value);
        if (value.kind != Kind::list) return;
        for (unsigned i = 0; i < value.kids.size(); ++i)
            note_store(tree_.part_of(place, i), value.kids[i]);
    }

    /// A read may be replaced by what was last stored there, or anywhere in the same array.
    void for_recalls(const Node& read) {
        const auto root = root_of(read);
        if (!root || (read.kind == Kind::variable && !usage_.variables[*root].may_change)) return;
        for (const bool exactly : {true, false}) {
            for (std::size_t i = stores_.size(); i-- > 0;) {
                const auto& [place, value] = stores_[i];
                if (place.shape != read.shape || root_of(place) != root) continue;
                if (exactly && !same_text(place, read)) continue;
                propose(25, read.id, Action::recall, value->id);
                return;
            }
        }
    }

    void for_statement(const Node& node, const Node& parent) {
        if (node.is_empty()) return;
        const std::int64_t weight = weight_of(node);
        if (node.kind == Kind::declare) {
            for_declaration(node);
            return;
        }
        const bool is_last_output = outputs_ == 1 && is_output(tree_, node);
        const bool is_whole_body = node.kind == Kind::block && parent.kind != Kind::branch;
        if (!is_last_output && !is_whole_body) propose(weight, node.id, Action::remove);
        if (outputs_ > 1 && is_output(tree_, node)) propose(2 * whole_, node.id, Action::keep_only);
        if (node.kind == Kind::call) propose(30, node.id, Action::inline_call);
        if (node.kind == Kind::loop && node.bits != 0) propose(2, node.id, Action::plain_style);
        if (node.is_store() && node.kids[0].kind == Kind::variable &&
            defined_by_.contains(node.kids[0].ref) && parent.kind == Kind::block) {
            propose(defined_by_.at(node.kids[0].ref), node.id, Action::redeclare);
        }
        if (node.kind != Kind::branch && node.kind != Kind::choice && node.kind != Kind::loop)
            return;
        for (std::size_t i = node.kind == Kind::loop ? 3 : 1; i < node.kids.size(); ++i) {
            if (node.kids[i].is_empty()) continue;
            propose(weight - weight_of(node.kids[i]), node.id, Action::unwrap, i);
        }
    }

    void for_declaration(const Node& node) {
        if (node.kids.empty()) return;
        const Node& value = node.kids[0];
        const Usage::OfVariable& use = usage_.variables[node.ref];
        if (value.kind == Kind::call) propose(30, node.id, Action::inline_call);
        if (tree_.shapes.part_count(value.shape) != 0) propose(30, node.id, Action::scalarise);
        if (value.is_pure() && !use.may_change && !use.is_copied &&
            (use.mentions == 1 || value.kids.empty() || !is_scalar(value.shape))) {
            propose(20, node.id, Action::forward);
        }
    }

    void for_aggregate(const Node& node, const Node& parent) {
        if (node.kind == Kind::select) {
            for (const std::size_t i : {1, 2}) {
                const Node& kept = node.kids[i];
                propose(weight_of(node) - weight_of(kept), node.id, Action::hoist, kept.id);
            }
        }
        if (parent.kind == Kind::declare && tree_.shapes[node.shape].form != Form::pointer) {
            propose(weight_of(node) - 6, node.id, Action::zeros);
        }
    }

    void for_scalar(const Node& node, const Node& parent, const Node& statement) {
        const std::int64_t weight = weight_of(node);
        const auto seen = observed_.find(node.id);
        const auto value = seen != observed_.end() ? only_value(seen->second) : std::nullopt;
        const bool is_input = node.kind == Kind::variable &&
                              tree_.variables[node.ref].home == Home::global &&
                              !usage_.variables[node.ref].may_change;
        if (in_kernel_ && seen != observed_.end() && !is_input) {
            propose(weight - 7, node.id, Action::input);
            if (seen->second.first != seen->second.last) {
                propose(weight - 7, node.id, Action::input, 1);
            }
            if (value && has_uniform_) propose(weight - 10, node.id, Action::parameter);
        }
        for_constants(node, weight, value, is_input);
        if (in_kernel_ && node.is_pure() && !node.kids.empty())
            for_outputs(node, parent, statement);
        if (node.is_place()) {
            for_recalls(node);
            return;
        }
        for (const Node& kid : node.kids) for_hoists(node, weight, kid, 1);
        for_swaps(node);
    }

    /// An input keeps more of what a fault needs than a constant does, so these come later.
    void for_constants(const Node& node, std::int64_t weight, std::optional<Bits> value,
                       bool is_input) {
        if (node.kind == Kind::constant) {
            if (node.bits > 0) propose(1, node.id, Action::constant, 0);
            if (node.bits > 1 && is_integer(node.type())) propose(1, node.id, Action::constant, 1);
            return;
        }
        if (value && !is_nan(node.type(), *value))
            propose(weight / 2, node.id, Action::constant, *value);
        if (is_input) return;
        if (value != Bits{0}) propose(weight / 3, node.id, Action::constant, 0);
        if (value != Bits{1} && !is_float(node.type()))
            propose(weight / 4, node.id, Action::constant, 1);
    }

    void for_outputs(const Node& node, const Node& parent, const Node& statement) {
        if (is_output(tree_, statement)) {
            if (&parent == &statement && statement.kids[0].kind == Kind::variable) return;
            propose(weight_of(statement) - weight_of(node), node.id, Action::output);
        } else if (statement.kind != Kind::loop) {
            const std::int64_t gain = &parent == &statement ? whole_ : weight_of(statement) / 2;
            propose(gain, node.id, Action::output_alone);
        }
    }

    void for_hoists(const Node& node, std::int64_t weight, const Node& part, unsigned depth) {
        if (!is_scalar(part.shape) || part.kind == Kind::constant) return;
        const bool is_cast = node.kind == Kind::operation && node.operation->kin == "cast";
        const bool can_cast = depth == (is_cast ? 2 : 1) && !is_float(part.type());
        if (part.shape == node.shape || can_cast) {
            propose((weight - weight_of(part)) / depth, node.id, Action::hoist, part.id);
        }
        if (depth == hoist_depth || part.is_place()) return;
        for (const Node& kid : part.kids) for_hoists(node, weight, kid, depth + 1);
    }

    void for_swaps(const Node& node) {
        const bool is_lazy = node.kind == Kind::both || node.kind == Kind::either;
        if ((node.kind != Kind::operation && !is_lazy) || node.kids.size() != 2) return;
        static constexpr std::array stems{"add", "wrapping_add", "eq",  "lt",  "xor",
                                          "and", "or",           "sub", "shr", "min"};
        for (const std::string_view stem : stems) {
            const Operation* plainer = typed_operation(stem, node.kids[0].type());
            if (plainer == nullptr || plainer->result != node.type() ||
                plainer->operands[1] != node.kids[1].type()) {
                continue;
            }
            const std::int64_t gain =
                std::int64_t{cost_of(tree_, node)} - cost_of(tree_, make_operation(*plainer, {}));
            propose((gain + 3) / 4, node.id, Action::swap, plainer - operations().data());
        }
    }

    void for_record(ShapeId id) {
        const Shape& shape = tree_.shapes[id];
        if (shape.form != Form::record) return;
        if (shape.packed || shape.is_union || shape.alignment != 0)
            propose(10, id, Action::plain_record);
        for (std::size_t i = 0; i < shape.fields.size(); ++i) {
            if (!shape.fields[i].dropped) propose(10, id, Action::drop_field, i);
        }
    }

    const Tree& tree_;
    Usage usage_;
    std::int64_t whole_;
    std::map<std::uint32_t, Observed> observed_;
    std::map<VariableId, std::int64_t> defined_by_;
    std::vector<std::pair<Node, const Node*>> stores_;  ///< So far: each place, and its value.
    unsigned outputs_ = 0;
    bool has_uniform_ = false;
    bool in_kernel_ = true;
    std::vector<Proposal> proposals_;
};

}  // namespace

std::vector<Edit> edits_of(const Program& program) {
    return Proposer(*program).all();
}

}  // namespace miscue::fuzz
