#include "simulator/core/atomics.hpp"

#include <algorithm>
#include <cstring>

#include "simulator/core/target.hpp"
#include "simulator/math/arithmetic.hpp"

namespace miscue::simulator {
namespace {

/// Wide enough for the widest atomic.
using Quad = __uint128_t;

/// A value and its undefined bits.
struct Tracked {
    Quad bits = 0;
    Quad undefined = 0;
};

math::Bits combine_floats(const Atomic& atomic, Space space, math::Bits a, math::Bits b) {
    const math::Format& format = *atomic.format;
    if (atomic.operation == AtomicOperation::add) {
        // Only single precision in global memory flushes subnormals (PTX ISA, atom).
        const bool flush = format == math::f32 && space == Space::global;
        return math::add(format, a, b, {.flush = flush});
    }
    if (format.is_nan(a)) return format.is_nan(b) ? format.nan() : b;
    if (format.is_nan(b)) return a;
    const bool less = format.is_negative(a) || format.is_negative(b) ? a > b : a < b;
    return less == (atomic.operation == AtomicOperation::min) ? a : b;
}

Quad combine_bits(const Atomic& atomic, Space space, unsigned width, Quad old, Quad operand) {
    if (atomic.format != nullptr) {
        const unsigned step = 1 + atomic.format->exponent_bits + atomic.format->fraction_bits;
        const auto field = low_bits<math::Bits>(step);
        Quad result = 0;
        for (unsigned shift = 0; shift < width; shift += step) {
            const math::Bits a = old >> shift & field;
            result |= Quad{combine_floats(atomic, space, a, operand >> shift & field)} << shift;
        }
        return result;
    }
    const Quad sign = atomic.is_signed ? Quad{1} << (width - 1) : 0;
    switch (atomic.operation) {
        case AtomicOperation::add: return old + operand;
        case AtomicOperation::min: return std::min(old ^ sign, operand ^ sign) ^ sign;
        case AtomicOperation::max: return std::max(old ^ sign, operand ^ sign) ^ sign;
        case AtomicOperation::increment: return old >= operand ? 0 : old + 1;
        case AtomicOperation::decrement: return old == 0 || old > operand ? operand : old - 1;
        case AtomicOperation::bit_and: return old & operand;
        case AtomicOperation::bit_or: return old | operand;
        case AtomicOperation::bit_xor: return old ^ operand;
        default: return operand;
    }
}

Quad combine_undefined(const Atomic& atomic, const Tracked& old, const Tracked& operand) {
    const Quad either = old.undefined | operand.undefined;
    switch (atomic.operation) {
        case AtomicOperation::bit_and:
            return either & (old.bits | old.undefined) & (operand.bits | operand.undefined);
        case AtomicOperation::bit_or:
            return either & (~old.bits | old.undefined) & (~operand.bits | operand.undefined);
        case AtomicOperation::bit_xor: return either;
        case AtomicOperation::exchange:
        case AtomicOperation::compare_and_swap: return operand.undefined;
        default: break;
    }
    // Carries only travel upwards.
    if (atomic.operation == AtomicOperation::add && atomic.format == nullptr)
        return either | -either;
    return either != 0 ? ~Quad{0} : 0;
}

Tracked lane_of(const Payload& data, unsigned planes, const Access& access, unsigned lane) {
    std::array<Quad, 2> value{};
    for (unsigned plane = 0; plane < planes; ++plane) {
        for (unsigned word = 0; word < access.words(); ++word) {
            value[plane] |= Quad{data[plane][word][lane] & low_bits(8 * access.size)} << 32 * word;
        }
    }
    return {value[value_plane], value[undefined_plane]};
}

/// Gives whether memory changed.
bool update_lane(Device& device, const Access& access, const Atomic& atomic, Region& region,
                 std::uint32_t offset, unsigned lane, const Payload& expected, Payload& data) {
    const Tracked operand = lane_of(data, device.planes(), access, lane);
    Tracked old;
    std::memcpy(&old.bits, &region.values[offset], access.size);
    if (operand.undefined != 0) region.add_undefined_plane(device.limit);
    const bool tracked = !region.undefined.empty();
    if (tracked) std::memcpy(&old.undefined, &region.undefined[offset], access.size);
    const bool compares = atomic.operation == AtomicOperation::compare_and_swap;
    if (compares && access.size == 4) old.undefined = undefined_in_atomic_word(old.undefined);
    for (unsigned word = 0; word < access.words(); ++word) {
        data[value_plane][word][lane] = static_cast<std::uint32_t>(old.bits >> 32 * word);
        data[undefined_plane][word][lane] = static_cast<std::uint32_t>(old.undefined >> 32 * word);
    }
    if (compares && old.bits != lane_of(expected, 1, access, lane).bits) return false;
    const Quad bits = combine_bits(atomic, region.space, 8 * access.size, old.bits, operand.bits);
    std::memcpy(&region.values[offset], &bits, access.size);
    if (tracked) {
        const Quad undefined = combine_undefined(atomic, old, operand);
        std::memcpy(&region.undefined[offset], &undefined, access.size);
    }
    return bits != old.bits;
}

}  // namespace

void update(Warp& warp, const Path& path, const Access& access, const Addresses& addresses,
            const Atomic& atomic, const Payload& expected, Payload& data) {
    Device& device = warp.device;
    const AccessKind kind = atomic.operation == AtomicOperation::compare_and_swap
                                ? AccessKind::compare_and_swap
                                : AccessKind::update;
    const unsigned shuffle = device.draw(warp_size);
    bool changed = false;
    for_each_target(warp, path, access, kind, addresses, [&](const Target& target) {
        for (unsigned turn = 0; turn < warp_size; ++turn) {
            const unsigned lane = turn ^ shuffle;
            if (!has_lane(target.lanes, lane)) continue;
            changed |= update_lane(device, access, atomic, *target.region, target.offsets[lane],
                                   lane, expected, data);
            if (device.observer == nullptr) continue;
            device.observer->on_access(warp, {access, kind, *target.region, target.offsets,
                                              lane_bit[lane], nullptr, atomic.result_used});
        }
    });
    const unsigned leader = first_lane(path.lanes);
    if (!changed && atomic.result_used) warp.note_poll(addresses.base[leader] + addresses.offset);
}

}  // namespace miscue::simulator
