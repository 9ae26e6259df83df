#include "simulator/core/lanes.hpp"

namespace miscue::simulator {
namespace {

/// Sets every lane of `to` to `value(lane)`, which must read no other lane of `to`.
template <class T, class Function>
[[gnu::always_inline]] inline void set_lanes(Lanes<T>& to, Function value) {
#ifndef __clang__
#pragma GCC ivdep
#endif
    for (unsigned lane = 0; lane < warp_size; ++lane) to[lane] = static_cast<T>(value(lane));
}

template <class Function>
[[gnu::always_inline]] inline LaneMask lanes_where(Function holds) {
    LaneMask lanes = 0;
    for (unsigned lane = 0; lane < warp_size; ++lane) {
        lanes |= lane_bit[lane] & -static_cast<LaneMask>(holds(lane));
    }
    return lanes;
}

template <class T>
[[gnu::always_inline]] inline void blend_row(Lanes<T>& to, const Lanes<T>& from, LaneMask lanes) {
    set_lanes(to, [&](unsigned lane) {
        const T take = -static_cast<T>((lanes & lane_bit[lane]) != 0);
        return (from[lane] & take) | (to[lane] & ~take);
    });
}

}  // namespace

MISCUE_VECTORISED void fill(Words& to, std::uint32_t value) {
    set_lanes(to, [&](unsigned) { return value; });
}

MISCUE_VECTORISED void fill(Wides& to, std::uint64_t value) {
    set_lanes(to, [&](unsigned) { return value; });
}

MISCUE_VECTORISED void copy(Words& to, const Words& from) {
    set_lanes(to, [&](unsigned lane) { return from[lane]; });
}

MISCUE_VECTORISED void copy(Wides& to, const Wides& from) {
    set_lanes(to, [&](unsigned lane) { return from[lane]; });
}

MISCUE_VECTORISED void blend(Words& to, const Words& from, LaneMask lanes) {
    blend_row(to, from, lanes);
}

MISCUE_VECTORISED void blend(Wides& to, const Wides& from, LaneMask lanes) {
    blend_row(to, from, lanes);
}

MISCUE_VECTORISED void widen(Wides& to, const Words& from, bool is_signed) {
    if (is_signed) {
        set_lanes(to, [&](unsigned lane) { return static_cast<std::int32_t>(from[lane]); });
    } else {
        set_lanes(to, [&](unsigned lane) { return from[lane]; });
    }
}

MISCUE_VECTORISED void join(Wides& to, const Words& low, const Words& high) {
    set_lanes(to, [&](unsigned lane) { return std::uint64_t{high[lane]} << 32 | low[lane]; });
}

MISCUE_VECTORISED void split(Words& to, const Wides& from, unsigned half) {
    if (half == 0) {
        set_lanes(to, [&](unsigned lane) { return from[lane]; });
    } else {
        set_lanes(to, [&](unsigned lane) { return from[lane] >> 32; });
    }
}

MISCUE_VECTORISED void extract(Words& to, const Words& from, unsigned shift, unsigned bits,
                               bool is_signed) {
    const std::uint32_t field = low_bits(bits);
    const std::uint32_t sign = is_signed ? 1U << (bits - 1) : 0;
    set_lanes(to, [&](unsigned lane) { return ((from[lane] >> shift & field) ^ sign) - sign; });
}

MISCUE_VECTORISED void append(Words& to, const Words& from, unsigned shift, unsigned bits) {
    const std::uint32_t field = low_bits(bits);
    const std::uint32_t below = low_bits(shift);
    set_lanes(to,
              [&](unsigned lane) { return (to[lane] & below) | (from[lane] & field) << shift; });
}

MISCUE_VECTORISED LaneMask lanes_equal(const Words& row, std::uint32_t value) {
    return lanes_where([&](unsigned lane) { return row[lane] == value; });
}

MISCUE_VECTORISED LaneMask lanes_with(const Words& row, std::uint32_t bits) {
    return lanes_where([&](unsigned lane) { return (row[lane] & bits) != 0; });
}

MISCUE_VECTORISED LaneMask lanes_with(const Wides& row) {
    return lanes_where([&](unsigned lane) {
        return static_cast<std::uint32_t>(row[lane] | row[lane] >> 32) != 0;
    });
}

}  // namespace miscue::simulator
