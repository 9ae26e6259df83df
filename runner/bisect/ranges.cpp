#include "runner/bisect/ranges.hpp"

namespace miscue::bisect {

std::vector<Range> ranges_of(const std::vector<Mark>& marks) {
    std::vector<Range> ranges;
    std::optional<std::size_t> last_clear;
    for (std::size_t i = 0; i < marks.size(); ++i) {
        const bool is_open = !ranges.empty() && !ranges.back().clear_after;
        if (marks[i] == Mark::clear) {
            last_clear = i;
            if (is_open) ranges.back().clear_after = i;
        } else if (marks[i] == Mark::affected) {
            if (!is_open) ranges.push_back({.first = i, .clear_before = last_clear});
            ranges.back().last = i;
        }
    }
    return ranges;
}

}  // namespace miscue::bisect
