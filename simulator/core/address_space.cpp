#include "simulator/core/address_space.hpp"

#include <algorithm>
#include <array>

#include <fmt/core.h>

#include "simulator/core/lanes.hpp"

namespace miscue::simulator {

std::string_view name_of(Space space) {
    static constexpr std::array<std::string_view, 6> names{"shared",    "local",  "constant",
                                                           "parameter", "global", "generic"};
    return names.at(static_cast<std::size_t>(space));
}

void Region::forget(bool track_undefined, MemoryLimit& limit) {
    std::ranges::fill(values, static_cast<std::uint8_t>(garbage_word));
    if (!track_undefined) return;
    add_undefined_plane(limit);
    std::ranges::fill(undefined, std::uint8_t{0xFF});
}

void Region::add_undefined_plane(MemoryLimit& limit) {
    limit.grow(undefined, values.size(), std::uint8_t{0});
}

Region& RegionMap::add(std::string name, std::uint64_t address, std::uint64_t size,
                       const Bytes& initial, MemoryLimit& limit) {
    if (size >= window_size / 2) {
        throw Stop{Ending::unsupported, {}, fmt::format("`{}` has 2 GiB or more", name)};
    }
    limit.take(sizeof(Region) + size + widest_access);
    Region& region = regions_[address];
    region.name = std::move(name);
    region.space = space_of(address);
    region.address = address;
    region.size = static_cast<std::uint32_t>(size);
    region.values.reserve(size + widest_access);
    region.values.assign(initial.begin(), initial.end());
    region.values.resize(size + widest_access);
    return region;
}

void RegionMap::remove(const Region& region, MemoryLimit& limit) {
    limit.give_back(sizeof(Region) + region.values.size() + region.undefined.size() +
                    region.histories.size() * sizeof(std::uint32_t));
    regions_.erase(std::uint64_t{region.address});
}

std::string RegionMap::describe_miss(std::uint64_t address, unsigned size) const {
    const Region* nearest = nullptr;
    std::uint64_t least = std::uint64_t{1} << 20;
    for (const auto& [start, region] : regions_) {
        const std::uint64_t distance =
            address < start ? start - address : address + size - (start + region.size);
        if (region.space == space_of(address) && distance < least) {
            nearest = &region;
            least = distance;
        }
    }
    if (nearest == nullptr) return "far from any allocation or variable";
    return fmt::format("at offset {} of `{}`, which has {} bytes",
                       static_cast<std::int64_t>(address - nearest->address), nearest->name,
                       nearest->size);
}

}  // namespace miscue::simulator
