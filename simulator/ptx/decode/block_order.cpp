// A weak topological order: the strongly connected components in order, and within each the same
// again with the edges to its entry left out.
#include "simulator/ptx/decode/block_order.hpp"

#include <algorithm>

namespace miscue::simulator::ptx {
namespace {

class BlockOrderer {
public:
    explicit BlockOrderer(std::span<const std::span<const std::uint32_t>> successors)
        : successors_(successors), nodes_(successors.size()) {}

    std::vector<std::uint32_t> run() {
        std::vector<std::uint32_t> order;
        entries_.push_back(0);
        while (!entries_.empty()) {
            const std::uint32_t entry = entries_.back();
            entries_.pop_back();
            order.push_back(entry);
            split_component(entry);
        }
        return order;
    }

private:
    struct Node {
        std::uint32_t component = 0;  ///< By its entry.
        std::uint32_t visit = 0;      ///< 0 until this search reaches it.
        std::uint32_t lowest = 0;
        std::uint32_t next_edge = 0;
    };

    /// Tarjan's search, over the component of `entry` without `entry` itself. It finds the parts
    /// last first, which is the order in which to stack them.
    void split_component(std::uint32_t entry) {
        std::uint32_t visits = 0;
        path_.assign(1, entry);
        while (!path_.empty()) {
            const std::uint32_t block = path_.back();
            Node& node = nodes_[block];
            if (node.next_edge < successors_[block].size()) {
                const std::uint32_t next = successors_[block][node.next_edge++];
                if (next == entry || nodes_[next].component != entry) continue;
                if (nodes_[next].visit == 0) {
                    nodes_[next].visit = nodes_[next].lowest = ++visits;
                    path_.push_back(next);
                    unassigned_.push_back(next);
                } else {
                    node.lowest = std::min(node.lowest, nodes_[next].visit);
                }
                continue;
            }
            path_.pop_back();
            if (block == entry) return;
            Node& parent = nodes_[path_.back()];
            parent.lowest = std::min(parent.lowest, node.lowest);
            if (node.lowest == node.visit) close_component(block);
        }
    }

    void close_component(std::uint32_t entry) {
        for (bool done = false; !done; unassigned_.pop_back()) {
            nodes_[unassigned_.back()] = {.component = entry};
            done = unassigned_.back() == entry;
        }
        entries_.push_back(entry);
    }

    std::span<const std::span<const std::uint32_t>> successors_;
    std::vector<Node> nodes_;
    std::vector<std::uint32_t> entries_;  ///< Of the components still to place, the next one last.
    std::vector<std::uint32_t> path_;
    std::vector<std::uint32_t> unassigned_;
};

}  // namespace

std::vector<std::uint32_t> order_blocks(
    std::span<const std::span<const std::uint32_t>> successors) {
    return BlockOrderer(successors).run();
}

}  // namespace miscue::simulator::ptx
