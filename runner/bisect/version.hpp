#pragma once

#include <compare>
#include <string>
#include <string_view>
#include <vector>

namespace miscue::bisect {

/// A toolkit's version, as the `__CUDACC_VER_*` macros give it.
struct Version {
    int major = 0;
    int minor = 0;
    int build = 0;

    /// Such as `12.9.86` or `12.9`. What is missing is 0.
    static Version parse(std::string_view text);

    /// Without the build: all updates of CUDA 12.9 are one release.
    [[nodiscard]] Version release() const { return {major, minor}; }
    [[nodiscard]] std::string release_name() const;

    auto operator<=>(const Version&) const = default;
};

/// The CUDA releases between the oldest and the newest of `present` that none of them belongs to.
std::vector<Version> releases_missing_from(const std::vector<Version>& present);

}  // namespace miscue::bisect
