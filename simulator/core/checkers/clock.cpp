#include "simulator/core/checkers/clock.hpp"

#include <algorithm>

namespace miscue::simulator {

void ClockNodes::let_go(Link link) {
    if (link == 0) return;
    Node& unused = node(link);
    if (--unused.owners != 0) return;
    for (const Link child : unused.children) let_go(child);
    unused.children[0] = std::exchange(spare_, link);
}

ClockNodes::Link ClockNodes::make(Time time, const Children& children) {
    if (spare_ == 0 && count_ / nodes_per_chunk == chunks_.size()) {
        limit_.take(nodes_per_chunk * sizeof(Node));
        chunks_.push_back(std::make_unique_for_overwrite<std::array<Node, nodes_per_chunk>>());
        answers_.resize(1U << answer_bits);
    }
    ++made_;
    const Link link = spare_ != 0 ? std::exchange(spare_, node(spare_).children[0]) : count_++;
    node(link) = {time, 0, children};
    for (const Link child : children) hold(child);
    return link;
}

ClockNodes::Link ClockNodes::raised(Link link, std::uint64_t path, Time time) {
    Node old = link != 0 ? node(link) : Node{};
    if (path == 1) return make(time, old.children);
    old.children[path % 2] = raised(old.children[path % 2], path / 2, time);
    return make(old.time, old.children);
}

ClockNodes::Link ClockNodes::joined(Link a, Link b) {
    if (a == b || b == 0) return a;
    if (a == 0) return b;
    const Node& first = node(a);
    const Node& second = node(b);
    const Time time = std::max(first.time, second.time);
    const Children children{joined(first.children[0], second.children[0]),
                            joined(first.children[1], second.children[1])};
    if (time == second.time && children == second.children) return b;
    if (time == first.time && children == first.children) return a;
    return make(time, children);
}

Time ClockNodes::time_at(Link root, std::uint64_t key) {
    constexpr std::uint64_t golden_ratio = 0x9E37'79B9'7F4A'7C15;
    Answer& answer = answers_[(key + root) * golden_ratio >> (64 - answer_bits)];
    if (answer.key == key && answer.root == root && answer.made == made_) return answer.time;
    Link link = root;
    for (std::uint64_t path = key + 1; link != 0 && path > 1; path /= 2) {
        link = node(link).children[path % 2];
    }
    answer = {key, made_, root, link != 0 ? node(link).time : 0};
    return answer.time;
}

void Clock::raise(ClockNodes& nodes, std::uint64_t key, Time time) {
    if (time > at(key)) set_root(&nodes, nodes.raised(root_, key + 1, time));
}

}  // namespace miscue::simulator
