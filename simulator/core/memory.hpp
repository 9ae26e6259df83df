// Loads and stores by the lanes of a path. They fault on any address that a kernel may not use.
#pragma once

#include "simulator/core/access.hpp"
#include "simulator/core/warp.hpp"

namespace miscue::simulator {

/// The value of a wholly undefined word is free, so this one marks a word as computed from
/// uninitialised data, not just copied from it. Moves carry the mark at no cost.
inline constexpr std::uint32_t spoilt_word = 0xFFA7'5B1D;

constexpr bool is_spoilt(std::uint32_t bits, std::uint32_t undefined) {
    return undefined == ~0U && bits == spoilt_word;
}

/// For a lane that puts a spoilt word in `region`. Faults if the host can see it there.
void check_spoilt_write(const Warp& warp, unsigned lane, const Access& access,
                        const Region& region);

/// What it leaves in other lanes of `data` is of no meaning.
void load(Warp& warp, const Path& path, const Access& access, const Addresses& addresses,
          Payload& data);

void store(Warp& warp, const Path& path, const Access& access, const Addresses& addresses,
           const Payload& data);

}  // namespace miscue::simulator
