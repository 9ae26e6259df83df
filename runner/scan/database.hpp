// Reads `compile_commands.json`.
#pragma once

#include <filesystem>
#include <vector>

#include "base/support/text.hpp"

namespace miscue {

struct DatabaseEntry {
    std::filesystem::path folder;  ///< Absolute: where the command runs.
    std::filesystem::path file;    ///< Absolute.
    Words words;                   ///< Unquoted, with nothing expanded.
};

/// The absolute path of the database that is, or is in, `project`. Throws `UsageError`.
std::filesystem::path find_database(const std::filesystem::path& project);

/// Throws `UsageError`, naming the file and the line or entry.
std::vector<DatabaseEntry> read_database(const std::filesystem::path& database);

}  // namespace miscue
