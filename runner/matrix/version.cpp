#include "runner/matrix/version.hpp"

#include <algorithm>
#include <charconv>

#include "base/support/text.hpp"

namespace miscue {

bool is_version_number(std::string_view text) {
    const auto dots = static_cast<std::size_t>(std::ranges::count(text, '.'));
    return text.find_first_not_of("0123456789.") == std::string_view::npos && dots < 3 &&
           split(text, '.').size() == dots + 1;
}

bool version_precedes(std::string_view left, std::string_view right) {
    return std::ranges::lexicographical_compare(split(left, '.'), split(right, '.'), {},
                                                major_of_version, major_of_version);
}

bool version_starts_with(std::string_view version, std::string_view start) {
    return version.starts_with(start) &&
           (version.size() == start.size() || version[start.size()] == '.');
}

int major_of_version(std::string_view version) {
    int number = 0;
    std::from_chars(version.data(), version.data() + version.size(), number);
    return number;
}

std::string_view release_of_version(std::string_view version) {
    return version.substr(0, version.find('.', version.find('.') + 1));
}

}  // namespace miscue
