#include "runner/bisect/guard.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "base/support/text.hpp"

namespace miscue::bisect {

long Guard::Bound::number_of(const Version& other) const {
    const long release = (other.major * 100L) + other.minor;
    return counts_build ? (release * 100'000) + other.build : release;
}

std::string Guard::Bound::comparison(char sign) const {
    constexpr std::string_view release = "__CUDACC_VER_MAJOR__ * 100 + __CUDACC_VER_MINOR__";
    return counts_build ? fmt::format("({}) * 100000 + __CUDACC_VER_BUILD__ {} {}", release, sign,
                                      number_of(version))
                        : fmt::format("{} {} {}", release, sign, number_of(version));
}

Guard::Guard(const std::vector<Version>& versions, std::vector<Mark> marks) {
    for (std::size_t i = 0; i < marks.size(); ++i) {
        for (std::size_t twin = 0; twin < marks.size() && marks[i] == Mark::affected; ++twin) {
            if (versions[twin] == versions[i]) marks[twin] = Mark::affected;
        }
    }
    const auto bound = [&](std::optional<std::size_t> clear,
                           std::size_t affected) -> std::optional<Bound> {
        if (!clear) return std::nullopt;
        return Bound{versions[*clear], versions[*clear].release() == versions[affected].release()};
    };
    for (const Range& range : ranges_of(marks)) {
        spans_.push_back(
            {bound(range.clear_before, range.first), bound(range.clear_after, range.last)});
    }
}

bool Guard::holds_on(const Version& version) const {
    const auto distance = [&](const Bound& bound) {
        return bound.number_of(version) - bound.number_of(bound.version);
    };
    return std::ranges::any_of(spans_, [&](const Span& span) {
        return (!span.after || distance(*span.after) > 0) &&
               (!span.before || distance(*span.before) < 0);
    });
}

bool Guard::is_open_to_older() const {
    return !spans_.empty() && !spans_.front().after;
}

bool Guard::is_open_to_newer() const {
    return !spans_.empty() && !spans_.back().before;
}

std::string Guard::condition() const {
    constexpr std::string_view is_nvcc = "defined(__CUDACC_VER_MAJOR__)";
    if (spans_.empty()) return "0";
    Words choices;
    for (const Span& span : spans_) {
        Words limits;
        if (span.after) limits.push_back(span.after->comparison('>'));
        if (span.before) limits.push_back(span.before->comparison('<'));
        if (limits.empty()) return std::string(is_nvcc);
        choices.push_back(join(limits, " && "));
    }
    return choices.size() == 1 ? fmt::format("{} && {}", is_nvcc, choices.front())
                               : fmt::format("{} && (({}))", is_nvcc, join(choices, ") || ("));
}

}  // namespace miscue::bisect
