// What a program's text says about its variables, shapes and features.
#pragma once

#include <functional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "fuzz/language/tree/tree.hpp"

namespace miscue::fuzz {

struct Usage {
    explicit Usage(const Tree& tree);

    struct OfVariable {
        unsigned mentions = 0;  ///< Its declaration is none.
        bool appears = false;
        bool may_change = false;  ///< It is stored to, or its address is taken.
        bool is_copied = false;   ///< `memcpy` reads it.
        std::string name;
    };
    std::vector<OfVariable> variables;
    std::vector<VariableId> arguments;  ///< The kernel's parameters, in order.
    std::set<ShapeId> shapes;           ///< Each comes after those that it holds.
};

using FeatureSink = std::function<void(std::string_view)>;

/// Reports the features of a node and of all below it, but not those of shapes.
void report_features(const Tree& tree, const Node& root, const FeatureSink& sink);

/// Drops what cannot affect an output, and flattens blocks.
void prune(Tree& tree);

/// Whether each variable and jump is in scope.
bool is_well_formed(const Tree& tree);

}  // namespace miscue::fuzz
