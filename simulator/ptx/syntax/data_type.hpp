#pragma once

#include <algorithm>
#include <array>
#include <string_view>

#include "simulator/math/format.hpp"

namespace miscue::simulator::ptx {

/// A type that variables are declared with and that data is moved as.
struct DataType {
    std::string_view name;
    unsigned bits = 0;
    const math::Format* format = nullptr;  ///< Of each element, for floats.

    [[nodiscard]] bool is_signed() const { return name.front() == 's'; }
    /// Whether literals for it are floats.
    [[nodiscard]] bool is_float() const { return format == &math::f32 || format == &math::f64; }
};

/// By its name without the dot. Null if there is none.
inline const DataType* find_data_type(std::string_view name) {
    // clang-format off
    static constexpr auto types = std::to_array<DataType>({
        {"b32", 32}, {"b64", 64}, {"u32", 32}, {"u64", 64}, {"s32", 32}, {"s64", 64},
        {"b8", 8}, {"b16", 16}, {"u8", 8}, {"u16", 16}, {"s8", 8}, {"s16", 16},
        {"f32", 32, &math::f32}, {"f64", 64, &math::f64}, {"pred", 1}, {"b128", 128},
        {"f16", 16, &math::f16}, {"f16x2", 32, &math::f16},
        {"bf16", 16, &math::bf16}, {"bf16x2", 32, &math::bf16},
    });
    // clang-format on
    const auto* const type = std::ranges::find(types, name, &DataType::name);
    return type == types.end() ? nullptr : type;
}

}  // namespace miscue::simulator::ptx
