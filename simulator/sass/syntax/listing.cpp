#include "simulator/sass/syntax/listing.hpp"

#include <algorithm>
#include <charconv>

#include <fmt/core.h>

#include "simulator/sass/format_error.hpp"

namespace miscue::simulator::sass {
namespace {

/// Such as `/*01a0*/ MOV R1, R2 ;`. Gives what is wrong with the line, if anything.
std::string_view add_instruction(ListedSection* section, std::string_view line) {
    if (section == nullptr) return "an instruction stands outside any section";
    std::uint64_t offset = 0;
    const auto [end, error] =
        std::from_chars(line.data() + 2, line.data() + line.size(), offset, 16);
    const std::string_view rest = line.substr(end - line.data());
    if (error != std::errc{} || !rest.starts_with("*/")) return "an offset is malformed";
    if (offset != section->instructions.size() * instruction_bytes) {
        return "an instruction is missing or repeated";
    }
    if (!rest.ends_with(';')) return "an instruction is cut off";
    section->instructions.push_back(stripped(rest.substr(2, rest.size() - 3)));
    return {};
}

}  // namespace

std::string_view stripped(std::string_view text) {
    const auto is_blank = [](char c) { return c == ' ' || c == '\t' || c == '\r'; };
    while (!text.empty() && is_blank(text.front())) text.remove_prefix(1);
    while (!text.empty() && is_blank(text.back())) text.remove_suffix(1);
    return text;
}

Listing read_listing(std::string_view text) {
    Listing listing;
    ListedSection* section = nullptr;
    for (unsigned number = 1; !text.empty(); ++number) {
        const std::size_t end = std::min(text.find('\n'), text.size());
        const std::string_view line = stripped(text.substr(0, end));
        text.remove_prefix(std::min(end + 1, text.size()));

        constexpr std::string_view section_directive = ".section\t";
        std::string_view problem;
        if (line.starts_with("/*")) {
            problem = add_instruction(section, line);
        } else if (line.starts_with(section_directive)) {
            const std::string_view rest = line.substr(section_directive.size());
            section = &listing[stripped(rest.substr(0, rest.find(',')))];
        } else if (line.ends_with(':') && section != nullptr) {
            section->labels.emplace(line.substr(0, line.size() - 1), section->instructions.size());
        } else if (!line.empty() && !line.starts_with('.') && !line.starts_with("//")) {
            problem = "this is no instruction, label or directive";
        }
        if (!problem.empty()) {
            throw FormatError(fmt::format("line {} of the listing: {}", number, problem));
        }
    }
    return listing;
}

}  // namespace miscue::simulator::sass
