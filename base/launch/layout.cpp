#include "base/launch/layout.hpp"

#include <utility>

namespace miscue {

std::uint64_t add_allocation(Snapshot& memory, std::string name, Bytes bytes) {
    constexpr std::uint64_t alignment = 256;
    std::uint64_t unused = first_address;
    if (!memory.allocations.empty()) {
        const Allocation& last = memory.allocations.back();
        unused = last.address + last.bytes.size() + guard_bytes;
    }
    const std::uint64_t address = (unused + guard_bytes + alignment - 1) / alignment * alignment;
    memory.allocations.push_back({std::move(name), address, std::move(bytes)});
    return address;
}

}  // namespace miscue
