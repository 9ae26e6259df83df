#pragma once

#include <cstdint>
#include <filesystem>
#include <thread>

namespace miscue {

/// Removes the least recently used entries until the rest take at most `most_bytes` of disk, and
/// what killed runs left half written. It touches no file that is not named as an entry is, and
/// removes no folder, so to another run an eviction is just a miss. Never throws.
void trim_cache(const std::filesystem::path& folder, std::uint64_t most_bytes);

/// Trims the cache every few seconds while it lives, and once more at its end.
class CacheLimit {
public:
    CacheLimit(const std::filesystem::path& folder, std::uint64_t most_bytes);

private:
    std::jthread trimmer_;
};

}  // namespace miscue
