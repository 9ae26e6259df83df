#include "base/support/suggest.hpp"

#include <algorithm>
#include <cstdint>
#include <utility>

#include <fmt/core.h>

namespace miscue {
namespace {

/// Insertions, deletions and swaps of neighbours cost 2 and replacements 3, so that a name which
/// only lacks letters is nearer than one with as many other letters.
std::size_t edit_cost(std::string_view a, std::string_view b) {
    std::vector<std::vector<std::size_t>> cost(a.size() + 1,
                                               std::vector<std::size_t>(b.size() + 1));
    for (std::size_t i = 0; i <= a.size(); ++i) {
        for (std::size_t j = 0; j <= b.size(); ++j) {
            if (i == 0 || j == 0) {
                cost[i][j] = 2 * (i + j);
                continue;
            }
            cost[i][j] = std::min({cost[i - 1][j] + 2, cost[i][j - 1] + 2,
                                   cost[i - 1][j - 1] + (a[i - 1] == b[j - 1] ? 0 : 3)});
            if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1]) {
                cost[i][j] = std::min(cost[i][j], cost[i - 2][j - 2] + 2);
            }
        }
    }
    return cost[a.size()][b.size()];
}

}  // namespace

std::string nearest_name(std::string_view name, const Words& candidates) {
    constexpr std::size_t longest_compared = 200;
    const std::string wanted = lower_case(name.substr(0, longest_compared));
    std::string nearest;
    std::pair<bool, std::size_t> best{true, SIZE_MAX};
    for (const std::string& candidate : candidates) {
        const std::string offered = lower_case(candidate);
        // A name that was cut short is nearer than any respelling.
        const bool respelt = wanted.size() < 3 || !offered.starts_with(wanted);
        const std::pair rank{respelt, edit_cost(wanted, offered)};
        if (rank < best) {
            best = rank;
            nearest = candidate;
        }
    }
    return nearest;
}

UsageError unknown_name(std::string_view what, std::string_view name, const Words& candidates,
                        std::string location) {
    const std::string nearest = nearest_name(name, candidates);
    return UsageError(fmt::format("unknown {} `{}`", what, name),
                      nearest.empty() ? "" : fmt::format("did you mean `{}`?", nearest),
                      std::move(location));
}

}  // namespace miscue
