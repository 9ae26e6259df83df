#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <utility>
#include <vector>

#include "simulator/core/memory_limit.hpp"

namespace miscue::simulator {

/// Logical time. It rises with each synchronisation anywhere in the launch.
using Time = std::uint32_t;

/// The trees of all clocks of a launch, charged to its memory limit. A node never changes, and is
/// recycled when its last owner lets go.
class ClockNodes {
public:
    explicit ClockNodes(MemoryLimit& limit) : limit_(limit) {}
    ClockNodes(const ClockNodes&) = delete;
    ClockNodes& operator=(const ClockNodes&) = delete;

private:
    friend class Clock;

    /// The index of a node, or 0 for none.
    using Link = std::uint32_t;
    using Children = std::array<Link, 2>;

    /// The bits of `key + 1`, lowest first and without the leading one, lead to a key's node.
    struct Node {
        Time time;
        std::uint32_t owners;
        Children children;
    };
    /// The lanes of a warp ask a clock for the same keys, so recent answers are kept.
    struct Answer {
        std::uint64_t key = 0;
        std::uint64_t made = 0;  ///< Stale once another node is made, which may reuse `root`.
        Link root = 0;
        Time time = 0;
    };
    static constexpr std::uint32_t nodes_per_chunk = 1 << 12;
    static constexpr unsigned answer_bits = 10;

    Node& node(Link link) { return (*chunks_[link / nodes_per_chunk])[link % nodes_per_chunk]; }
    void hold(Link link) {
        if (link != 0) ++node(link).owners;
    }
    void let_go(Link link);
    Time time_at(Link root, std::uint64_t key);

    // The caller must hold what these give.
    Link make(Time time, const Children& children);
    Link raised(Link link, std::uint64_t path, Time time);
    Link joined(Link a, Link b);

    MemoryLimit& limit_;
    std::vector<std::unique_ptr<std::array<Node, nodes_per_chunk>>> chunks_;
    std::vector<Answer> answers_;
    std::uint64_t made_ = 0;
    Link count_ = 1;
    Link spare_ = 0;  ///< A list through each node's first child.
};

/// A sparse vector clock: a time for each key, 0 unless raised. Copies share their nodes, so
/// handing a clock of a million threads from one thread to the next costs only what differs.
class Clock {
public:
    Clock() = default;
    Clock(const Clock& other) { set_root(other.nodes_, other.root_); }
    Clock(Clock&& other) noexcept : nodes_(other.nodes_), root_(std::exchange(other.root_, 0)) {}
    Clock& operator=(Clock other) noexcept {
        std::swap(nodes_, other.nodes_);
        std::swap(root_, other.root_);
        return *this;
    }
    ~Clock() {
        if (root_ != 0) nodes_->let_go(root_);
    }

    [[nodiscard]] bool empty() const { return root_ == 0; }
    [[nodiscard]] bool is_copy_of(const Clock& other) const { return root_ == other.root_; }
    [[nodiscard]] Time at(std::uint64_t key) const {
        return root_ != 0 ? nodes_->time_at(root_, key) : 0;
    }
    void raise(ClockNodes& nodes, std::uint64_t key, Time time);
    /// Raises each key to its time in `other`.
    void join(const Clock& other) {
        if (other.root_ == 0 || other.root_ == root_) return;
        set_root(other.nodes_, other.nodes_->joined(root_, other.root_));
    }

private:
    void set_root(ClockNodes* nodes, ClockNodes::Link root) {
        if (root == root_) return;
        nodes_ = nodes;
        nodes->hold(root);
        nodes->let_go(std::exchange(root_, root));
    }

    ClockNodes* nodes_ = nullptr;
    ClockNodes::Link root_ = 0;
};

}  // namespace miscue::simulator
