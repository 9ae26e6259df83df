#include "fuzz/language/tree/usage.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>

namespace miscue::fuzz {
namespace {

void note_shape(const Shapes& shapes, ShapeId id, std::set<ShapeId>& seen) {
    if (!seen.insert(id).second || is_scalar(id)) return;
    if (shapes[id].form != Form::record) note_shape(shapes, shapes[id].element, seen);
    for (const Field& field : shapes[id].fields) {
        if (!field.dropped) note_shape(shapes, field.shape, seen);
    }
}

std::string_view name_stem(const Tree& tree, const Variable& variable, bool may_change) {
    switch (variable.home) {
        case Home::global: return !variable.data ? "out" : may_change ? "data" : "in";
        case Home::common: return may_change ? "total" : "table";
        case Home::parameter: return "arg";
        case Home::constant: return "c";
        case Home::shared: return "s";
        case Home::local: break;
    }
    return tree.shapes[variable.shape].form == Form::pointer ? "p" : "v";
}

class ScopeCheck {
public:
    explicit ScopeCheck(const Tree& tree) : tree_(tree) {}

    bool accepts(const Function& function) {
        in_kernel_ = &function == tree_.functions.data();
        visible_ = function.parameters;
        return accepts(function.body, false, false);
    }

private:
    bool accepts(const Node& node, bool may_leave, bool in_loop) {
        if (node.kind == Kind::leave) return may_leave;
        if (node.kind == Kind::next_turn) return in_loop;
        if (node.kind == Kind::variable) {
            const Home home = tree_.variables[node.ref].home;
            if (home != Home::local && home != Home::shared) return in_kernel_;
            return std::ranges::find(visible_, node.ref) != visible_.end();
        }
        in_loop |= node.kind == Kind::loop;
        may_leave |= in_loop || node.kind == Kind::choice;
        const std::size_t outer = visible_.size();
        for (const Node& kid : node.kids) {
            if (!accepts(kid, may_leave, in_loop)) return false;
        }
        visible_.resize(outer);
        if (node.kind == Kind::declare) visible_.push_back(node.ref);
        return true;
    }

    const Tree& tree_;
    bool in_kernel_ = false;
    std::vector<VariableId> visible_;
};

}  // namespace

Usage::Usage(const Tree& tree) : variables(tree.variables.size()) {
    std::vector<VariableId> in_order;
    const auto appear = [&](VariableId id) {
        if (!std::exchange(variables[id].appears, true)) in_order.push_back(id);
    };
    const auto note = [&](const Node& node) {
        if (node.kind == Kind::variable || node.kind == Kind::declare) appear(node.ref);
        if (node.kind == Kind::variable) ++variables[node.ref].mentions;
        if (node.kind < Kind::block) note_shape(tree.shapes, node.shape, shapes);
        if (node.is_store() || node.kind == Kind::address) {
            if (const auto root = root_of(node.kids[0])) variables[*root].may_change = true;
        }
        if (node.kind == Kind::copy) {
            if (const auto root = root_of(node.kids[1])) variables[*root].is_copied = true;
        }
    };
    for (const Function& function : tree.functions) {
        for (const VariableId id : function.parameters) appear(id);
        if (function.result)
            note_shape(tree.shapes, tree.variables[*function.result].shape, shapes);
        walk(function.body, note);
    }
    std::vector<VariableId> outputs;
    std::map<std::string_view, unsigned> counts;
    for (const VariableId id : in_order) {
        const Variable& variable = tree.variables[id];
        note_shape(tree.shapes, variable.shape, shapes);
        const std::string_view stem = name_stem(tree, variable, variables[id].may_change);
        variables[id].name = fmt::format("{}{}", stem, counts[stem]++);
        if (variable.home >= Home::global && variable.home <= Home::parameter) {
            (variable.data ? arguments : outputs).push_back(id);
        }
    }
    arguments.insert(arguments.end(), outputs.begin(), outputs.end());
}

bool is_well_formed(const Tree& tree) {
    ScopeCheck check(tree);
    return std::ranges::all_of(tree.functions,
                               [&](const Function& function) { return check.accepts(function); });
}

}  // namespace miscue::fuzz
