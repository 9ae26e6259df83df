// Rows that hold one value for each lane of a warp, and the loops that move them.
#pragma once

#include <array>
#include <bit>
#include <cstdint>

/// Compiles a function for hosts with and without 256-bit vectors. The loader picks one.
#if defined(__x86_64__) && !defined(__SANITIZE_THREAD__)
#define MISCUE_VECTORISED [[gnu::target_clones("avx2", "default")]]
#else
#define MISCUE_VECTORISED
#endif

namespace miscue::simulator {

inline constexpr unsigned warp_size = 32;

using LaneMask = std::uint32_t;
inline constexpr LaneMask all_lanes = ~LaneMask{0};

template <class T>
struct alignas(32) Lanes : std::array<T, warp_size> {};
using Words = Lanes<std::uint32_t>;
using Wides = Lanes<std::uint64_t>;

/// Registers and memory have two planes: the values, and a 1 for each bit that nothing has
/// initialised. The second exists only while the checkers are on.
inline constexpr unsigned value_plane = 0;
inline constexpr unsigned undefined_plane = 1;

/// Fresh storage holds this, so that a stray read is unlikely to look right.
inline constexpr std::uint32_t garbage_word = 0xCDCDCDCD;

/// A table, as a loop that reads it vectorises on any host.
inline constexpr Words lane_bit = [] {
    Words bits{};
    for (unsigned lane = 0; lane < warp_size; ++lane) bits[lane] = 1U << lane;
    return bits;
}();

template <class T = std::uint32_t>
constexpr T low_bits(unsigned count) {
    return count >= 8 * sizeof(T) ? ~T{0} : (T{1} << count) - 1;
}

constexpr unsigned first_lane(LaneMask lanes) {
    return std::countr_zero(lanes);
}

constexpr bool has_lane(LaneMask lanes, unsigned lane) {
    return (lanes >> lane & 1) != 0;
}

/// The positions of a mask's set bits, for `for (const unsigned lane : EachBit{lanes})`.
struct EachBit {
    std::uint32_t mask;

    [[nodiscard]] EachBit begin() const { return *this; }
    [[nodiscard]] static EachBit end() { return {0}; }
    unsigned operator*() const { return std::countr_zero(mask); }
    void operator++() { mask &= mask - 1; }
    bool operator==(const EachBit&) const = default;
};

// A result may be a source of the same width.

void fill(Words& to, std::uint32_t value);
void fill(Wides& to, std::uint64_t value);
void copy(Words& to, const Words& from);
void copy(Wides& to, const Wides& from);
/// Copies the given lanes and leaves the others.
void blend(Words& to, const Words& from, LaneMask lanes);
void blend(Wides& to, const Wides& from, LaneMask lanes);

void widen(Wides& to, const Words& from, bool is_signed);
void join(Wides& to, const Words& low, const Words& high);
/// `half` is 0 for the low word and 1 for the high one.
void split(Words& to, const Wides& from, unsigned half);
/// The field of `bits` bits that starts at bit `shift`, extended to a word.
void extract(Words& to, const Words& from, unsigned shift, unsigned bits, bool is_signed);
/// Puts the low `bits` of `from` at bit `shift`, keeps what is below and clears what is above.
void append(Words& to, const Words& from, unsigned shift, unsigned bits);

LaneMask lanes_equal(const Words& row, std::uint32_t value);
/// The lanes that have any of `bits` set.
LaneMask lanes_with(const Words& row, std::uint32_t bits = ~0U);
LaneMask lanes_with(const Wides& row);

}  // namespace miscue::simulator
