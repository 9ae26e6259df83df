#include "runner/gpu/arena.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "base/launch/layout.hpp"
#include "base/support/error.hpp"

namespace miscue::gpu {
namespace {

/// No two neighbours are equal, so a guard zone that is copied onto another shows too.
std::uint8_t guard_byte(Address address) {
    return static_cast<std::uint8_t>(address * 0x9E37'79B9'7F4A'7C15 >> 56);
}

Address end_of(const Allocation& allocation) {
    return allocation.address + allocation.bytes.size();
}

std::string describe_stray_write(const Snapshot& memory, Address address) {
    const Allocation& nearest =
        *std::ranges::min_element(memory.allocations, {}, [&](const Allocation& a) {
            return address < a.address ? a.address - address : address - end_of(a);
        });
    return fmt::format("the kernel wrote into a guard zone, at byte {} of `{}`, which has {} bytes",
                       static_cast<std::int64_t>(address - nearest.address), nearest.name,
                       nearest.bytes.size());
}

}  // namespace

void Arena::reserve(Address begin, Address end) {
    if (begin >= reserved_begin_ && end <= reserved_end_) return;
    if (reserved_end_ != 0) {
        driver_.check(driver_.address_free(reserved_begin_, reserved_end_ - reserved_begin_),
                      "free GPU addresses");
        reserved_begin_ = reserved_end_ = 0;
    }
    // The driver serves small ranges from a pool of its own, whatever address is asked for.
    constexpr Address unit = Address{1} << 30;
    begin = begin / unit * unit;
    end = (end + unit - 1) / unit * unit;
    Address given = 0;
    driver_.check(driver_.address_reserve(&given, end - begin, 0, begin, 0),
                  "reserve GPU addresses");
    if (given != begin) {
        throw SetupError(fmt::format("the driver will not map GPU memory at {:#x}", begin));
    }
    reserved_begin_ = begin;
    reserved_end_ = end;
}

void Arena::map(Address begin, Address end) {
    if (begin >= mapped_begin_ && end <= mapped_end_) return;
    if (mapped_end_ != 0) {
        driver_.check(driver_.memory_unmap(mapped_begin_, mapped_end_ - mapped_begin_), "unmap");

        mapped_begin_ = mapped_end_ = 0;
    }
    const MemoryProperties properties{.location = {.device = device_}};
    std::size_t page = 0;
    driver_.check(driver_.memory_granularity(&page, &properties, 0), "ask for the GPU's page size");
    begin = begin / page * page;
    const std::size_t size = (end - begin + page - 1) / page * page;

    reserve(begin, begin + size);
    std::uint64_t memory = 0;
    driver_.check(driver_.memory_create(&memory, size, &properties, 0), "allocate GPU memory");
    driver_.check(driver_.memory_map(begin, size, 0, memory, 0), "map GPU memory");
    driver_.check(driver_.memory_release(memory), "map GPU memory");  // The mapping keeps it.
    const MemoryAccess access{.location = properties.location};
    driver_.check(driver_.memory_set_access(begin, size, &access, 1), "map GPU memory");
    mapped_begin_ = begin;
    mapped_end_ = begin + size;
}

void Arena::upload(const Snapshot& memory) {
    if (memory.allocations.empty()) return;
    begin_ = memory.allocations.front().address - guard_bytes;
    const Address end = end_of(memory.allocations.back()) + guard_bytes;
    map(begin_, end);

    sent_.clear();
    const auto guard_up_to = [&](Address limit) {
        for (Address at = begin_ + sent_.size(); at < limit; ++at) sent_.push_back(guard_byte(at));
    };
    for (const Allocation& allocation : memory.allocations) {
        guard_up_to(allocation.address);
        sent_.insert(sent_.end(), allocation.bytes.begin(), allocation.bytes.end());
    }
    guard_up_to(end);
    driver_.check(driver_.copy_to_device(begin_, sent_.data(), sent_.size()), "copy to the GPU");
}

std::string Arena::download(Snapshot& memory) {
    if (memory.allocations.empty()) return {};
    received_.resize(sent_.size());
    driver_.check(driver_.copy_to_host(received_.data(), begin_, received_.size()),
                  "copy from the GPU");
    for (Allocation& allocation : memory.allocations) {
        const auto offset = static_cast<std::ptrdiff_t>(allocation.address - begin_);
        std::copy_n(received_.begin() + offset, allocation.bytes.size(), allocation.bytes.begin());
        std::ranges::copy(allocation.bytes, sent_.begin() + offset);
    }
    // The two copies can now differ only in guard zones.
    if (sent_ == received_) return {};
    const auto first_change = std::ranges::mismatch(sent_, received_).in1 - sent_.begin();
    return describe_stray_write(memory, begin_ + first_change);
}

}  // namespace miscue::gpu
