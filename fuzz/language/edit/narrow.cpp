#include <algorithm>

#include "fuzz/language/oracle/oracle.hpp"

namespace miscue::fuzz {

Program narrowed(const Program& program, std::size_t thread) {
    bool needs_block = false;
    bool needs_warp = false;
    bool knows_index = false;
    walk_tree(*program, [&](const Node& node) {
        knows_index |= node.kind == Kind::thread;
        needs_warp |= node.kind == Kind::collective || node.kind == Kind::barrier;
        needs_block |=
            node.kind == Kind::atomic ||
            (node.kind == Kind::variable && program->variables[node.ref].home == Home::shared) ||
            (node.kind == Kind::collective &&
             static_cast<Collective>(node.style) >= Collective::block_count);
    });
    if (needs_block || thread >= program->threads) return program;
    // A thread that looks at its index must keep it, and so all threads before it.
    const std::size_t unit = needs_warp ? warp_threads : 1;
    const std::size_t end = std::min<std::size_t>((thread / unit + 1) * unit, program->threads);
    const std::size_t begin = knows_index ? 0 : thread / unit * unit;
    if (end - begin == program->threads) return program;

    auto tree = std::make_shared<Tree>(*program);
    tree->threads = static_cast<unsigned>(end - begin);
    tree->is_edited = true;
    tree->known_result.reset();
    for (Variable& variable : tree->variables) {
        if (variable.home != Home::global || !variable.data) continue;
        const std::size_t cells = tree->shapes[variable.shape].cells;
        variable.data = std::make_shared<const Cells>(variable.data->begin() + begin * cells,
                                                      variable.data->begin() + end * cells);
    }
    return tree;
}

}  // namespace miscue::fuzz
