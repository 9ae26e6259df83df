#pragma once

#include <cstdint>
#include <memory>

namespace miscue::simulator {

/// Logical time. It rises with each synchronisation anywhere in the launch.
using Time = std::uint32_t;

/// A sparse vector clock: a time for each key, 0 unless raised. Copies share their nodes, so
/// handing a clock of a million threads from one thread to the next costs only what differs.
class Clock {
public:
    [[nodiscard]] bool empty() const { return root_ == nullptr; }
    [[nodiscard]] bool is_copy_of(const Clock& other) const { return root_ == other.root_; }
    [[nodiscard]] Time at(std::uint64_t key) const;
    void raise(std::uint64_t key, Time time);
    /// Raises each key to its time in `other`.
    void join(const Clock& other) {
        if (other.root_ != nullptr && other.root_ != root_) root_ = joined(root_, other.root_);
    }

private:
    struct Node;
    using Link = std::shared_ptr<const Node>;

    static Link raised(const Link& link, std::uint64_t path, Time time);
    static Link joined(const Link& a, const Link& b);

    Link root_;
};

}  // namespace miscue::simulator
