// The files of the cache. Each is whole or absent, so that runs can share the folder with no lock.
#pragma once

#include <array>
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>

namespace miscue {

inline constexpr const char* builds_shelf = "builds";
inline constexpr const char* listings_shelf = "listings";

/// The subfolders of the cache that its size limit covers. Installed toolkits lie beside them.
inline constexpr std::array cache_shelves{builds_shelf, listings_shelf};

std::filesystem::path cache_entry_path(const std::filesystem::path& shelf,
                                       const std::string& digest);

/// Marks the entry as used. Nothing if it is absent or no plain file.
std::optional<std::string> read_cache_entry(const std::filesystem::path& path);

/// Throws `SetupError` if it cannot, or if results and compilers need the room that is left.
void write_cache_entry(const std::filesystem::path& path, std::string_view contents);

}  // namespace miscue
