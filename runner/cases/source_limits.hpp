// The largest source that miscue takes (docs/limits.md).
#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>

namespace miscue {

inline constexpr std::uintmax_t most_source_bytes = std::uintmax_t{32} << 20;

/// C++ asks a compiler for 256. Far deeper, nvcc's parsers overflow their stacks.
inline constexpr std::size_t deepest_brackets = 1000;

/// Throws `UsageError` for a file past one of these. One that cannot be read is left to the caller.
void require_within_limits(const std::filesystem::path& source);

}  // namespace miscue
