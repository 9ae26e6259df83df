#pragma once

#include <optional>
#include <string>
#include <vector>

#include "runner/bisect/ranges.hpp"
#include "runner/bisect/version.hpp"

namespace miscue::bisect {

/// The preprocessor condition for a workaround. It is true on each affected version and false on
/// each clear one. A needless workaround costs less than a missing one, so it is also true on any
/// other release that has an affected version as its nearest known one on either side.
class Guard {
public:
    /// `versions` are in order, with a mark each. Of equal ones, an affected one counts.
    Guard(const std::vector<Version>& versions, std::vector<Mark> marks);

    [[nodiscard]] bool holds_on(const Version& version) const;
    /// Whether it holds on every version before, or after, the known ones.
    [[nodiscard]] bool is_open_to_older() const;
    [[nodiscard]] bool is_open_to_newer() const;

    /// What follows `#if`. It is false for a compiler other than nvcc.
    [[nodiscard]] std::string condition() const;

private:
    /// A clear version. It stands for its whole release unless that has an affected build too.
    struct Bound {
        Version version;
        bool counts_build = false;

        [[nodiscard]] long number_of(const Version& other) const;
        [[nodiscard]] std::string comparison(char sign) const;
    };
    struct Span {
        std::optional<Bound> after;
        std::optional<Bound> before;
    };

    std::vector<Span> spans_;
};

}  // namespace miscue::bisect
