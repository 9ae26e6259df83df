// A comparison for the terminal and for scripts. docs/comparing.md describes both.
#pragma once

#include <array>
#include <string>
#include <string_view>

#include "base/results/comparison.hpp"

namespace miscue {

constexpr std::string_view name_of(Decision decision) {
    constexpr std::array<std::string_view, 3> names{"go", "no-go", "undecided"};
    return names[static_cast<std::size_t>(decision)];
}

constexpr std::string_view name_of(Change::Kind kind) {
    constexpr std::array<std::string_view, 4> names{"new", "changed", "fixed", "unchanged"};
    return names[static_cast<std::size_t>(kind)];
}

/// Such as `no-go for 12.8.93 -> 12.9.86: 1 new finding (...)`, without a newline.
std::string decision_line(const Comparison& comparison);

/// Its last line is the decision.
std::string comparison_text(const Comparison& comparison);

/// One object on one line.
std::string comparison_json(const Comparison& comparison);

}  // namespace miscue
