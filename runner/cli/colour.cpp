#include "runner/cli/colour.hpp"

#include <unistd.h>

#include <algorithm>
#include <array>
#include <utility>

#include <fmt/core.h>

#include "base/support/files.hpp"

namespace miscue {
namespace {

enum class Ink { red = 31, green = 32, yellow = 33, cyan = 36 };

/// The first that fits is taken.
constexpr std::array<std::pair<std::string_view, Ink>, 9> inks_of_labels{{
    {"error:", Ink::red},
    {"warning:", Ink::yellow},
    {"help:", Ink::cyan},
    {"blame: none", Ink::green},
    {"blame: undecided", Ink::yellow},
    {"blame:", Ink::red},
    {"finding ", Ink::red},
    {"no-go ", Ink::red},
    {"go ", Ink::green},
}};

bool takes_colour(std::FILE* stream) {
    return ::isatty(::fileno(stream)) != 0 && environment_value("NO_COLOR").empty() &&
           environment_value("TERM") != "dumb";
}

}  // namespace

void print_in_colour(std::FILE* stream, std::string_view text) {
    const bool is_coloured = takes_colour(stream);
    std::string shown;
    while (!text.empty()) {
        std::string_view line = text.substr(0, std::min(text.find('\n'), text.size() - 1) + 1);
        text.remove_prefix(line.size());
        const auto row = std::ranges::find_if(
            inks_of_labels, [&](const auto& known) { return line.starts_with(known.first); });
        if (is_coloured && row != inks_of_labels.end()) {
            shown += fmt::format("\x1b[1;{}m{}\x1b[0m", static_cast<int>(row->second), row->first);
            line.remove_prefix(row->first.size());
        }
        shown += line;
    }
    std::fputs(shown.c_str(), stream);
}

}  // namespace miscue
