// What differs between archs.
#pragma once

#include <cstdint>
#include <span>
#include <string_view>

namespace miscue::simulator::sass {

/// Whether the tables describe this arch, given as in 90 for sm_90.
bool is_modelled(int arch);
/// Whether the model was held against a GPU of this arch. If not, a disagreement proves nothing.
bool is_checked_against_hardware(int arch);

/// The end of a trait of an older arch, and the end of the trait of sm_90 that it is taken to mean.
/// A trait that it leaves empty says nothing that sm_90 spells.
struct Respelling {
    std::string_view opcodes;  ///< Each between spaces.
    std::string_view own;
    std::string_view on_sm_90;
};

struct ArchFacts {
    int first = 0;
    int last = 0;
    /// Offsets in constant bank 0, or 0 where the driver puts no such thing.
    std::uint32_t shared_window = 0;
    std::uint32_t constant_window = 0;
    std::uint32_t descriptor = 0;
    /// The bytes of shared memory that the system keeps for each block.
    std::uint32_t reserved_shared = 0;
    std::span<const Respelling> respellings;
};

/// Null if the arch is not modelled.
const ArchFacts* facts_of(int arch);

/// Offsets in constant bank 0 that are the same on every modelled arch.
namespace driver_constant {
inline constexpr std::uint32_t block_shape = 0x0;
inline constexpr std::uint32_t grid_shape = 0xc;
inline constexpr std::uint32_t local_window = 0x20;
inline constexpr std::uint32_t stack_top = 0x28;
inline constexpr std::uint32_t dynamic_shared_bytes = 0x2c;
}  // namespace driver_constant

}  // namespace miscue::simulator::sass
