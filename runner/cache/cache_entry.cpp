#include "runner/cache/cache_entry.hpp"

#include <fcntl.h>
#include <sys/stat.h>

#include <fmt/core.h>

#include "base/support/error.hpp"
#include "base/support/files.hpp"

namespace miscue {

fs::path cache_entry_path(const fs::path& shelf, const std::string& digest) {
    return shelf / digest.substr(0, 2) / digest.substr(2);
}

std::optional<std::string> read_cache_entry(const fs::path& path) {
    std::error_code ignored;
    if (!fs::is_regular_file(path, ignored)) return std::nullopt;
    // The time of access would not do: many disks are mounted without it.
    ::utimensat(AT_FDCWD, path.c_str(), nullptr, AT_SYMLINK_NOFOLLOW);
    return try_read_file(path);
}

void write_cache_entry(const fs::path& path, std::string_view contents) {
    constexpr std::uintmax_t left_to_others = std::uintmax_t{256} << 20;
    create_folders(path.parent_path());
    std::error_code error;
    const fs::space_info space = fs::space(path.parent_path(), error);
    if (!error && space.capacity > 0 && space.available < left_to_others + contents.size()) {
        throw SetupError(fmt::format("the disk of `{}` has less than {} MiB free",
                                     path.parent_path().parent_path().string(),
                                     left_to_others >> 20));
    }
    write_file_atomically(path, contents);
}

}  // namespace miscue
