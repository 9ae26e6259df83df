#pragma once

#include <cstddef>
#include <cstdint>

namespace miscue {

/// A run keeps every result in memory for its reports, and so does the `merge` of its shards.
inline constexpr std::uint64_t most_cells_of_a_run = 10'000'000;

/// Throws `UsageError` if the matrix has more. It needs only the counts, so it can come before
/// nvcc is asked about each combination.
void require_few_enough_cells(std::size_t cases, std::size_t toolkits, std::size_t profiles,
                              std::size_t archs);

}  // namespace miscue
