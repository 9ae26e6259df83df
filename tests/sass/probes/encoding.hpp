// The 128 bits of an sm_90 instruction, and the few fields that probes set.
#pragma once

#include <cstdint>
#include <string>

namespace miscue::sass_probes {

struct Field {
    unsigned start = 0;
    unsigned width = 0;
};

namespace field {
inline constexpr Field opcode{0, 12};
inline constexpr Field operand_layout{9, 3};
inline constexpr Field guard{12, 4};
inline constexpr Field result{16, 8};
inline constexpr Field first{24, 8};
inline constexpr Field second{32, 8};
inline constexpr Field third{64, 8};
inline constexpr Field literal{32, 32};
inline constexpr Field constant{38, 21};  ///< The offset, and above it the bank.
inline constexpr Field offset{40, 24};
inline constexpr Field predicate_result{81, 3};
inline constexpr Field predicate_source{87, 3};
inline constexpr Field third_predicate{68, 3};
inline constexpr Field has_uniform{91, 1};
inline constexpr Field schedule{105, 23};
inline constexpr Field result_scoreboard{110, 3};
}  // namespace field

struct Encoding {
    __uint128_t bits = 0;

    static constexpr Encoding of(std::uint64_t high, std::uint64_t low) {
        return {__uint128_t{high} << 64 | low};
    }

    [[nodiscard]] constexpr std::uint32_t get(Field field) const {
        return static_cast<std::uint32_t>(bits >> field.start & mask(field));
    }
    [[nodiscard]] constexpr Encoding with(Field field, std::uint64_t value) const {
        return {(bits & ~(mask(field) << field.start)) | (value & mask(field)) << field.start};
    }
    [[nodiscard]] constexpr Encoding flipped(Field field) const { return with(field, ~get(field)); }

    /// It waits for all before it, and holds up all after it. One whose latency varies must say
    /// when it is done, and no other may.
    [[nodiscard]] constexpr Encoding scheduled(bool latency_varies) const {
        return with(field::schedule, (latency_varies ? 0x32'1e00 : 0x3f'de00) >> 9);
    }

    bool operator==(const Encoding&) const = default;

private:
    static constexpr __uint128_t mask(Field field) { return (__uint128_t{1} << field.width) - 1; }
};

/// An instruction, with what nvdisasm makes of it.
struct Spelt {
    Encoding encoding;
    std::string text;
};

inline constexpr Encoding no_operation = Encoding::of(0, 0x7918).scheduled(false);

}  // namespace miscue::sass_probes
