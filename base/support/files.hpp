// Files and folders. Every function throws `SetupError`, naming the path, when the system refuses.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>

#include "base/support/descriptor.hpp"

namespace miscue {

namespace fs = std::filesystem;

std::string read_file(const fs::path& path);

/// Gives nothing instead of throwing.
std::optional<std::string> try_read_file(const fs::path& path);

void write_file(const fs::path& path, std::string_view contents);

/// Readers see the old file or the whole new one, whatever happens to this process.
void write_file_atomically(const fs::path& path, std::string_view contents);

/// Writes everything to an open file. `path` is for the message.
void write_all(const Descriptor& file, std::string_view contents, const fs::path& path);

void create_folders(const fs::path& path);

bool is_program(const fs::path& path);

/// Looks through a colon-separated list of folders, as a shell does with PATH.
std::optional<fs::path> find_program(std::string_view name, std::string_view search_path);

/// The value of an environment variable; empty if it is not set.
std::string environment_value(const char* name);

/// A fresh private folder, removed with its contents. Its path is safe in a shell command: it is
/// under TMPDIR unless that name is not, and then under /tmp.
class TempFolder {
public:
    TempFolder();
    TempFolder(const TempFolder&) = delete;
    TempFolder& operator=(const TempFolder&) = delete;
    ~TempFolder();

    [[nodiscard]] const fs::path& path() const { return path_; }

private:
    fs::path path_;
};

}  // namespace miscue
