#include "simulator/core/checkers/clock.hpp"

#include <algorithm>
#include <array>

namespace miscue::simulator {

/// The bits of `key + 1`, lowest first and without the leading one, lead to a key's node.
struct Clock::Node {
    Time time = 0;
    std::array<Link, 2> children;

    bool operator==(const Node&) const = default;
};

Time Clock::at(std::uint64_t key) const {
    const Node* node = root_.get();
    for (std::uint64_t path = key + 1; node != nullptr && path > 1; path /= 2) {
        node = node->children[path % 2].get();
    }
    return node != nullptr ? node->time : 0;
}

void Clock::raise(std::uint64_t key, Time time) {
    if (time > at(key)) root_ = raised(root_, key + 1, time);
}

Clock::Link Clock::raised(const Link& link, std::uint64_t path, Time time) {
    Node node = link != nullptr ? *link : Node{};
    if (path == 1) {
        node.time = time;
    } else {
        node.children[path % 2] = raised(node.children[path % 2], path / 2, time);
    }
    return std::make_shared<const Node>(std::move(node));
}

Clock::Link Clock::joined(const Link& a, const Link& b) {
    if (a == b || b == nullptr) return a;
    if (a == nullptr) return b;
    Node node{std::max(a->time, b->time),
              {joined(a->children[0], b->children[0]), joined(a->children[1], b->children[1])}};
    if (node == *b) return b;
    if (node == *a) return a;
    return std::make_shared<const Node>(std::move(node));
}

}  // namespace miscue::simulator
