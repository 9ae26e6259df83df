#pragma once

#include <cstddef>
#include <string>

#include "base/launch/launch.hpp"
#include "runner/gpu/driver.hpp"

namespace miscue::gpu {

/// GPU memory, mapped at the addresses that a snapshot names. All between the allocations, and
/// `guard_bytes` at each end, is a guard zone. It lasts as long as the context.
class Arena {
public:
    Arena(const Driver& driver, int device) : driver_(driver), device_(device) {}

    /// Throws `SetupError` if the driver will not give those addresses.
    void upload(const Snapshot& memory);

    /// Reads the allocations of the last upload back into `memory`. Says where a guard zone was
    /// written to; empty if none was.
    std::string download(Snapshot& memory);

private:
    void reserve(Address begin, Address end);
    void map(Address begin, Address end);

    const Driver& driver_;
    int device_;
    Address reserved_begin_ = 0;
    Address reserved_end_ = 0;
    Address mapped_begin_ = 0;
    Address mapped_end_ = 0;
    Address begin_ = 0;  ///< The address of `sent_[0]`.
    Bytes sent_;
    Bytes received_;
};

}  // namespace miscue::gpu
