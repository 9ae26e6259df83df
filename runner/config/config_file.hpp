#pragma once

#include <filesystem>

#include "runner/config/given.hpp"

namespace miscue {

/// Reads a miscue.toml. Throws `UsageError`, with the place, for bad TOML, an unknown key, a value
/// of the wrong type, a bad profile or a newer schema.
GivenSettings read_config_file(const std::filesystem::path& path);

}  // namespace miscue
