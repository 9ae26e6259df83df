// Dead code goes by mark and sweep, starting from the stores to global memory.
#include <algorithm>

#include "fuzz/language/tree/usage.hpp"

namespace miscue::fuzz {
namespace {

class Pruner {
public:
    explicit Pruner(Tree& tree)
        : tree_(tree), live_(tree.variables.size()), called_(tree.functions.size()) {}

    void run() {
        called_[0] = true;
        while (std::exchange(changed_, false)) {
            for (std::size_t i = 0; i < called_.size(); ++i) {
                if (called_[i]) mark(tree_.functions[i].body);
            }
        }
        for (std::size_t i = 0; i < called_.size(); ++i) {
            if (!called_[i]) tree_.functions[i] = {};
            sweep(tree_.functions[i].body);
        }
        for (Function& function : tree_.functions) {
            std::erase_if(function.parameters, [&](VariableId id) { return !live_[id]; });
        }
        auto& last_statements = tree_.functions[0].body.kids;
        while (!last_statements.empty() && last_statements.back().kind == Kind::give_back) {
            last_statements.pop_back();
        }
    }

private:
    /// The flags say whether a `break` or a `continue` would leave the statement in question.
    [[nodiscard]] bool matters(const Node& node, bool breaks = true, bool continues = true) const {
        if (node.is_store()) {
            const auto root = root_of(node.kids[0]);
            if (!root) return true;
            const Home home = tree_.variables[*root].home;
            return live_[*root] || home == Home::global || home == Home::common;
        }
        switch (node.kind) {
            case Kind::leave: return breaks;
            case Kind::next_turn: return continues;
            case Kind::give_back:
            case Kind::barrier: return true;
            case Kind::declare:
                if (live_[node.ref]) return true;
                break;
            case Kind::call:
                return std::ranges::any_of(node.kids, [&](const Node& argument) {
                    return tree_.shapes[argument.shape].form == Form::pointer;
                });
            case Kind::loop: breaks = continues = false; break;
            case Kind::choice: breaks = false; break;
            default:
                if (node.is_pure()) return false;
        }
        return std::ranges::any_of(
            node.kids, [&](const Node& kid) { return matters(kid, breaks, continues); });
    }

    [[nodiscard]] bool is_dead(const Node& parent, std::size_t kid) const {
        if (parent.kind == Kind::call) return !live_[tree_.functions[parent.ref].parameters[kid]];
        const bool is_statement =
            parent.kind == Kind::block || (parent.kind == Kind::loop && kid % 2 == 0);
        return is_statement && !matters(parent.kids[kid]);
    }

    void set(std::vector<bool>& flags, std::size_t index) {
        changed_ |= !flags[index];
        flags[index] = true;
    }

    void mark(const Node& node) {
        if (node.kind == Kind::variable) set(live_, node.ref);
        if (node.kind == Kind::call) set(called_, node.ref);
        for (std::size_t kid = node.kids.size(); kid-- > 0;) {
            if (!is_dead(node, kid)) mark(node.kids[kid]);
        }
    }

    /// Turns `(&a[1])[2]` into `a[3]`.
    static void skip_address(Node& node) {
        if (node.kind != Kind::pointee || node.kids[0].kind != Kind::address) return;
        const Node& index = node.kids[1];
        Node target = node.kids[0].kids[0];
        const bool is_indexed = target.kind == Kind::element || target.kind == Kind::pointee;
        if (is_indexed && target.kids[1].kind == Kind::constant && target.kids[1].bits == 0) {
            target.kids[1] = index;
        } else if (index.kind != Kind::constant || index.bits != 0) {
            return;
        }
        node = std::move(target);
    }

    void sweep(Node& node) {
        std::vector<Node> kept;
        for (std::size_t i = 0; i < node.kids.size(); ++i) {
            Node& kid = node.kids[i];
            if (is_dead(node, i)) {
                if (node.kind == Kind::loop) kept.emplace_back();
                continue;
            }
            sweep(kid);
            if (node.kind == Kind::block && kid.kind == Kind::block) {
                std::ranges::move(kid.kids, std::back_inserter(kept));
            } else {
                kept.push_back(std::move(kid));
            }
        }
        node.kids = std::move(kept);
        skip_address(node);
    }

    Tree& tree_;
    std::vector<bool> live_;
    std::vector<bool> called_;
    bool changed_ = true;
};

}  // namespace

void prune(Tree& tree) {
    Pruner(tree).run();
    // A call that has lost its last pointer argument may be dead now.
    if (tree.functions.size() > 1) Pruner(tree).run();
}

}  // namespace miscue::fuzz
