#include "runner/bisect/version.hpp"

#include <algorithm>
#include <array>
#include <charconv>

#include <fmt/core.h>

#include "base/support/text.hpp"

namespace miscue::bisect {
namespace {

/// The last known release of each series. A later one that is present extends its series.
constexpr std::array<Version, 5> series_ends{{{9, 2}, {10, 2}, {11, 8}, {12, 9}, {13, 2}}};
constexpr Version never_released{12, 7};

}  // namespace

Version Version::parse(std::string_view text) {
    std::array<int, 3> numbers{};
    const std::vector<std::string_view> parts = split(text, '.');
    for (std::size_t i = 0; i < std::min(parts.size(), numbers.size()); ++i) {
        std::from_chars(parts[i].data(), parts[i].data() + parts[i].size(), numbers[i]);
    }
    return {numbers[0], numbers[1], numbers[2]};
}

std::string Version::release_name() const {
    return fmt::format("{}.{}", major, minor);
}

std::vector<Version> releases_missing_from(const std::vector<Version>& present) {
    if (present.empty()) return {};
    const auto [oldest, newest] = std::ranges::minmax(present);
    std::vector<Version> known(series_ends.begin(), series_ends.end());
    known.insert(known.end(), present.begin(), present.end());

    std::vector<Version> missing;
    for (const Version& end : known) {
        for (Version release{end.major}; release <= end; ++release.minor) {
            if (oldest < release && release < newest && release != never_released &&
                std::ranges::count(present, release, &Version::release) == 0 &&
                std::ranges::count(missing, release) == 0) {
                missing.push_back(release);
            }
        }
    }
    std::ranges::sort(missing);
    return missing;
}

}  // namespace miscue::bisect
