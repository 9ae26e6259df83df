// Versions such as `12.9.86`.
#pragma once

#include <string_view>

namespace miscue {

/// One to three numbers between dots.
bool is_version_number(std::string_view text);

/// Compares number by number, so `12.9` precedes `12.10`.
bool version_precedes(std::string_view left, std::string_view right);

/// Whether `start` is the version, or its first numbers.
bool version_starts_with(std::string_view version, std::string_view start);

/// The first number; 0 if there is none.
int major_of_version(std::string_view version);

/// `12.9` for `12.9.86`.
std::string_view release_of_version(std::string_view version);

}  // namespace miscue
