// Files that an editor saved in an encoding which their reader does not take.
#pragma once

#include <filesystem>
#include <string_view>

#include "base/support/error.hpp"

namespace miscue {

/// Whether the text starts as UTF-16 or UTF-32 does, with a byte-order mark or without.
bool is_wide_text(std::string_view text);

UsageError wide_text_error(const std::filesystem::path& file);

/// Throws that for wide text. Other encodings pass, as they do through nvcc.
void refuse_wide_text(std::string_view text, const std::filesystem::path& file);

/// For TOML and JSON. Throws `UsageError` for wide text, and with the line of the first byte that
/// is not UTF-8.
void require_utf8(std::string_view text, const std::filesystem::path& file);

}  // namespace miscue
