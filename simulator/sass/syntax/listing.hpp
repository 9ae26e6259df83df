// nvdisasm's text, cut into sections, instructions and labels. Views point into the text.
#pragma once

#include <cstdint>
#include <map>
#include <string_view>
#include <vector>

namespace miscue::simulator::sass {

inline constexpr std::uint32_t instruction_bytes = 16;

struct ListedSection {
    std::vector<std::string_view> instructions;        ///< Without offset and semicolon.
    std::map<std::string_view, std::uint32_t> labels;  ///< The instruction that each stands before.
};

/// By the name of the section.
using Listing = std::map<std::string_view, ListedSection>;

/// Throws `FormatError`.
Listing read_listing(std::string_view text);

/// Without blanks at either end.
std::string_view stripped(std::string_view text);

}  // namespace miscue::simulator::sass
