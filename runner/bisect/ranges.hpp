// Where a fault comes and goes, as a pure function of what each version showed.
#pragma once

#include <cstddef>
#include <optional>
#include <vector>

namespace miscue::bisect {

/// What one version shows about one signature.
enum class Mark { affected, clear, unknown };

/// Affected versions with no clear one between them, as indices. Unknown ones may lie inside it,
/// and all that lie between it and its clear neighbours are unknown.
struct Range {
    std::size_t first = 0;
    std::size_t last = 0;
    std::optional<std::size_t> clear_before;
    std::optional<std::size_t> clear_after;

    bool operator==(const Range&) const = default;
};

/// `marks` are in the order of versions, and so is the result.
std::vector<Range> ranges_of(const std::vector<Mark>& marks);

}  // namespace miscue::bisect
