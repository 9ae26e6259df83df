// Draws a program, runs it on its inputs, and mends just what turns out to be undefined.
#include <algorithm>

#include "fuzz/language/generate/builder.hpp"
#include "fuzz/language/oracle/oracle.hpp"
#include "fuzz/language/tree/usage.hpp"

namespace miscue::fuzz {
namespace {

constexpr unsigned most_drafts = 50;
constexpr unsigned most_repair_runs = 5;

/// Gives each thread that was given up the inputs of one that was not.
void replace_inputs(Tree& tree, const std::vector<bool>& given_up) {
    std::vector<std::size_t> kept;
    for (std::size_t thread = 0; thread < tree.threads; ++thread) {
        if (!given_up[thread]) kept.push_back(thread);
    }
    for (Variable& variable : tree.variables) {
        if (variable.home != Home::global || !variable.data) continue;
        Cells cells = *variable.data;
        const std::size_t size = tree.shapes[variable.shape].cells;
        for (std::size_t thread = 0; thread < tree.threads; ++thread) {
            if (!given_up[thread]) continue;
            std::copy_n(&cells[kept[thread % kept.size()] * size], size, &cells[thread * size]);
        }
        variable.data = std::make_shared<const Cells>(std::move(cells));
    }
}

void change_operations(Tree& tree, const Repairs& repairs) {
    walk_tree(tree, [&](Node& node) {
        for (auto change = repairs.changes.find(node.id); change != repairs.changes.end();
             change = repairs.changes.find(node.id)) {
            if (change->second != nullptr) {
                node.operation = change->second;
                return;
            }
            const auto alike = std::ranges::find(node.kids, node.shape, &Node::shape);
            node = alike != node.kids.end() ? Node(*alike) : make_constant(node.type(), 0);
        }
    });
}

bool mend_program(Tree& tree, Random& random) {
    for (unsigned run = 0; run < most_repair_runs; ++run) {
        prune(tree);
        tree.number_nodes();
        Repairs repairs;
        if (run == 0) repairs.to_keep_partial = tree.threads * random.below(3) / 5;
        if (run <= 1) repairs.at_most = tree.threads * 3 / 5;
        Evaluation evaluation = evaluate_program(tree, &repairs);
        if (!evaluation.refusal.empty()) return false;
        change_operations(tree, repairs);
        if (repairs.given_up_count != 0) {
            replace_inputs(tree, repairs.given_up);
        } else if (repairs.changes.empty()) {
            tree.known_result = std::make_shared<const FinalCells>(std::move(evaluation.cells));
            return true;
        }
    }
    return false;
}

/// For a request that leaves nothing else.
Program plain_copy(const Request& request) {
    auto tree = std::make_shared<Tree>();
    tree->request = request;
    const ShapeId shape = shape_of(Type::u32);
    const VariableId input =
        tree->add_variable({shape, Home::global, std::make_shared<const Cells>(1, 1)});
    const VariableId output = tree->add_variable({.shape = shape, .home = Home::global});
    tree->functions[0].body.kids.push_back(
        make_statement(Kind::assign, tree->read(output), tree->read(input)));
    tree->number_nodes();
    return tree;
}

}  // namespace

Program generate(const Request& request) {
    Random random(Random(request.seed).bits());
    for (unsigned draft = 0; draft < most_drafts; ++draft) {
        const auto tree = std::make_shared<Tree>(Builder(request, random).build());
        if (!mend_program(*tree, random)) continue;
        const auto is_banned = [&](const auto& use) { return request.without.contains(use.first); };
        if (request.without.empty() || std::ranges::none_of(features_of(tree), is_banned))
            return tree;
    }
    return plain_copy(request);
}

}  // namespace miscue::fuzz
