#include "runner/plan/cell_limit.hpp"

#include <fmt/core.h>

#include "base/support/error.hpp"
#include "base/support/text.hpp"

namespace miscue {

void require_few_enough_cells(std::size_t cases, std::size_t toolkits, std::size_t profiles,
                              std::size_t archs) {
    const std::uint64_t cells = cases * toolkits * profiles * archs;
    if (cells <= most_cells_of_a_run) return;
    throw UsageError(
        fmt::format("{} x {} x {} x {} make {} cells, and the limit is {}", count_of(cases, "case"),
                    count_of(toolkits, "toolkit"), count_of(profiles, "profile"),
                    count_of(archs, "arch"), cells, most_cells_of_a_run),
        "split the work into runs, by `--toolkit`, `--arch`, `--profile` or `--filter`");
}

}  // namespace miscue
