// Each edit is tried on a copy, which is kept if it is well formed and simpler.
#include <algorithm>

#include "fuzz/language/edit/actions.hpp"
#include "fuzz/language/oracle/oracle.hpp"
#include "fuzz/language/tree/usage.hpp"

namespace miscue::fuzz {
namespace {

/// Extends `path` down to the node with that id.
bool find_path(Node& node, std::uint32_t id, std::vector<Node*>& path) {
    path.push_back(&node);
    if (node.id == id) return true;
    for (Node& kid : node.kids) {
        if (find_path(kid, id, path)) return true;
    }
    path.pop_back();
    return false;
}

class Editor {
public:
    explicit Editor(const Tree& original) : original_(original) {}

    bool apply(Tree& tree, const Edit& edit) {
        const auto action = static_cast<Action>(edit.action);
        const auto record = static_cast<ShapeId>(edit.node);
        if (action == Action::split) return split_buffer(tree, edit.node);
        if (action == Action::drop_field) return drop_field(tree, record, edit.argument);
        if (action == Action::plain_record) {
            Shape& shape = tree.shapes[record];
            shape.packed = shape.is_union = false;
            shape.alignment = 0;
            return true;
        }
        path_.clear();
        const bool found = std::ranges::any_of(tree.functions, [&](Function& function) {
            return find_path(function.body, edit.node, path_);
        });
        if (!found || path_.size() < 2) return false;
        if (action < Action::output_alone) {
            return change_statement(tree, *path_.back(), action, edit.argument);
        }
        return is_value() && change_expression(tree, *path_.back(), action, edit.argument);
    }

private:
    /// An earlier edit may have moved an operand to where a place must stand.
    [[nodiscard]] bool is_value() const {
        const Node& parent = *path_[path_.size() - 2];
        return !is_scalar(path_.back()->shape) ||
               (parent.kind != Kind::block &&
                !parent.needs_place(path_.back() - parent.kids.data()));
    }

    static void remove_outputs(Tree& tree, std::uint32_t except) {
        walk_tree(tree, [&](Node& node) {
            if (node.id != except && is_output(tree, node)) node = {};
        });
    }

    static bool change_statement(Tree& tree, Node& node, Action action, std::uint64_t argument) {
        switch (action) {
            case Action::remove:
                // An arm has no empty form, so its switch drops it.
                if (node.kind == Kind::arm) return remove_arm(tree, node.id);
                node = {};
                return true;
            case Action::keep_only: remove_outputs(tree, node.id); return true;
            case Action::unwrap: return unwrap_body(node, argument);
            case Action::forward: return forward_definition(tree, node);
            case Action::redeclare: return redeclare_at(tree, node);
            case Action::scalarise: return scalarise_variable(tree, node);
            case Action::inline_call: return inline_only_call(tree, node);
            default:
                if (node.kind == Kind::call) tree.functions[node.ref].inlining = Inlining::free;
                node.bits = 0;
                return true;
        }
    }

    static bool remove_arm(Tree& tree, std::uint32_t id) {
        walk_tree(tree, [&](Node& node) {
            std::erase_if(node.kids, [&](const Node& kid) { return kid.id == id; });
        });
        return true;
    }

    bool change_expression(Tree& tree, Node& node, Action action, std::uint64_t argument) {
        switch (action) {
            case Action::output_alone:
            case Action::output: return make_output(tree, action == Action::output_alone);
            case Action::hoist: return hoist(node, static_cast<std::uint32_t>(argument));
            case Action::recall: return recall(tree, node, static_cast<std::uint32_t>(argument));
            case Action::constant: node = make_constant(node.type(), argument); return true;
            case Action::input: return make_input(tree, node, Home::global, argument != 0);
            case Action::parameter: return make_input(tree, node, Home::parameter, false);
            case Action::zeros:
                if (path_[path_.size() - 2]->kind != Kind::declare) return false;
                node = make_node(Kind::list, node.shape);
                return true;
            default:
                node.kind = Kind::operation;
                node.operation = &operations()[argument];
                return true;
        }
    }

    static bool recall(const Tree& tree, Node& node, std::uint32_t id) {
        std::optional<Node> stored;
        walk_tree(tree, [&](const Node& other) {
            if (other.id == id) stored = other;
        });
        if (!stored) return false;
        node = std::move(*stored);
        walk(node, [](Node& copy) { copy.id = 0; });
        return true;
    }

    static bool hoist(Node& node, std::uint32_t id) {
        std::vector<Node*> below;
        if (!find_path(node, id, below)) return false;
        Node part = std::move(*below.back());
        if (part.shape != node.shape) {
            const Operation* cast = cast_operation(part.type(), node.type());
            if (cast == nullptr) return false;
            part = make_operation(*cast, {std::move(part)});
        }
        node = std::move(part);
        return true;
    }

    bool make_output(Tree& tree, bool alone) {
        const Node& value = *path_.back();
        std::size_t depth = path_.size() - 1;
        while (path_[depth - 1]->kind != Kind::block) --depth;
        Node& statement = *path_[depth];
        const VariableId output = tree.add_variable({.shape = value.shape, .home = Home::global});
        Node store = make_statement(Kind::assign, tree.read(output), value);
        const std::uint32_t id = store.id = tree.next_id++;
        if (statement.kind == Kind::declare) {
            // Others may still need the variable, so the store gets a copy.
            walk(store.kids[1], [](Node& copy) { copy.id = 0; });
            store = make_statement(Kind::block, std::move(store), std::move(statement));
        }
        statement = std::move(store);
        if (alone) remove_outputs(tree, id);
        return true;
    }

    bool make_input(Tree& tree, Node& node, Home home, bool takes_last) {
        if (!observed_) evaluate_program(original_, nullptr, &observed_.emplace());
        const auto found = observed_->find(node.id);
        if (found == observed_->end()) return false;
        const std::vector<bool>& seen = found->second.seen;
        Cells values = takes_last ? found->second.last : found->second.first;
        const Bits some_value = values[std::find(seen.begin(), seen.end(), true) - seen.begin()];
        for (std::size_t thread = 0; thread < values.size(); ++thread) {
            if (!seen[thread]) values[thread] = some_value;
        }
        if (home == Home::parameter) values = {some_value};
        node = tree.read(tree.add_variable(
            {node.shape, home, std::make_shared<const Cells>(std::move(values))}));
        return true;
    }

    const Tree& original_;
    std::optional<std::map<std::uint32_t, Observed>> observed_;
    std::vector<Node*> path_;
};

}  // namespace

Program edited(const Program& program, std::span<const Edit> edits) {
    Editor editor(*program);
    Program best = program;
    std::uint64_t complexity = complexity_of(*best);
    for (const Edit& edit : edits) {
        auto tree = std::make_shared<Tree>(*best);
        if (!editor.apply(*tree, edit)) continue;
        prune(*tree);
        const std::uint64_t now = complexity_of(*tree);
        if (now >= complexity || !is_well_formed(*tree)) continue;
        tree->number_nodes();
        tree->is_edited = true;
        tree->known_result.reset();
        complexity = now;
        best = std::move(tree);
    }
    return best;
}

}  // namespace miscue::fuzz
