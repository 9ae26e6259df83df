#pragma once

#include <algorithm>
#include <string>
#include <string_view>

#include "base/results/result.hpp"

namespace miscue {

inline constexpr std::string_view unchecked_caveat = "not checked against hardware";

/// Marks a verdict of `sass` for an arch whose model no GPU vouches for.
inline void add_unchecked_caveat(Result& result) {
    const std::string caveat(unchecked_caveat);
    const std::size_t line_end = std::min(result.reason.find('\n'), result.reason.size());
    result.reason.insert(line_end, result.reason.empty() ? caveat : " (" + caveat + ")");
}

inline std::string reason_without_caveat(const Result& result) {
    const std::string caveat = " (" + std::string(unchecked_caveat) + ")";
    const std::size_t at = result.reason.find(caveat);
    return at == std::string::npos ? result.reason
                                   : std::string(result.reason).erase(at, caveat.size());
}

inline bool has_unchecked_caveat(const Result& result) {
    return result.reason.find(unchecked_caveat) != std::string::npos;
}

}  // namespace miscue
