#include "runner/cache/cache_limit.hpp"

#include <sys/stat.h>

#include <algorithm>
#include <condition_variable>
#include <ctime>
#include <mutex>
#include <vector>

#include "base/support/files.hpp"
#include "base/support/interrupt.hpp"
#include "runner/cache/cache_entry.hpp"

namespace miscue {
namespace {

constexpr std::size_t digits_of_folder = 2;
constexpr std::size_t digits_of_entry = 30;

struct StoredEntry {
    std::pair<std::time_t, long> used;
    std::uint64_t bytes = 0;
    std::string path;
};

std::size_t leading_hex_digits(std::string_view name) {
    return std::min(name.find_first_not_of("0123456789abcdef"), name.size());
}

/// As many as can be read: others may be changing the folder.
std::vector<fs::path> paths_in(const fs::path& folder) {
    std::vector<fs::path> paths;
    std::error_code error;
    for (fs::directory_iterator at(folder, error); !error && at != fs::directory_iterator();
         at.increment(error)) {
        if (!at->is_symlink(error)) paths.push_back(at->path());
    }
    return paths;
}

void list_entries(const fs::path& folder, std::vector<StoredEntry>& entries) {
    constexpr std::time_t seconds_to_write_one = 3600;
    constexpr std::uint64_t block_bytes = 512;
    for (const fs::path& path : paths_in(folder)) {
        const std::string name = path.filename();
        struct stat status{};
        if (leading_hex_digits(name) != digits_of_entry || ::lstat(path.c_str(), &status) != 0 ||
            !S_ISREG(status.st_mode)) {
            continue;
        }
        if (name.size() == digits_of_entry) {
            entries.push_back(
                {{status.st_mtim.tv_sec, status.st_mtim.tv_nsec},
                 std::max<std::uint64_t>(status.st_size, status.st_blocks * block_bytes),
                 path});
        } else if (name.substr(digits_of_entry).starts_with(".part-") &&
                   std::time(nullptr) - status.st_mtim.tv_sec > seconds_to_write_one) {
            ::unlink(path.c_str());
        }
    }
}

}  // namespace

void trim_cache(const fs::path& folder, std::uint64_t most_bytes) {
    std::vector<StoredEntry> entries;
    for (const char* shelf : cache_shelves) {
        for (const fs::path& part : paths_in(folder / shelf)) {
            const std::string name = part.filename();
            if (name.size() == digits_of_folder && leading_hex_digits(name) == name.size()) {
                list_entries(part, entries);
            }
        }
    }
    std::ranges::sort(entries, std::greater(), &StoredEntry::used);
    std::uint64_t bytes = 0;
    for (const StoredEntry& entry : entries) {
        bytes += entry.bytes;
        if (bytes > most_bytes) ::unlink(entry.path.c_str());
    }
}

CacheLimit::CacheLimit(const fs::path& folder, std::uint64_t most_bytes)
    : trimmer_([folder, most_bytes](const std::stop_token& stop) {
          constexpr Seconds shortest_pause(5);
          // So a large cache, or a slow disk, costs a run no more than a small one.
          constexpr int pause_to_work = 50;
          std::mutex mutex;
          std::unique_lock lock(mutex);
          Seconds pause = shortest_pause;
          for (bool is_last = false; !is_last;) {
              is_last = std::condition_variable_any().wait_until(
                  lock, stop, deadline_after(pause), [&] { return stop.stop_requested(); });
              const Clock::time_point start = Clock::now();
              trim_cache(folder, most_bytes);
              pause = std::max<Seconds>(shortest_pause, pause_to_work * (Clock::now() - start));
          }
      }) {}

}  // namespace miscue
