#include "base/support/files.hpp"

#include <fcntl.h>
#include <sys/stat.h>

#include <atomic>
#include <cerrno>
#include <cstdlib>

#include "base/support/error.hpp"
#include "base/support/text.hpp"

namespace miscue {
namespace {

/// Returns 0 or an errno.
int read_into(const fs::path& path, std::string& contents) {
    const Descriptor file(::open(path.c_str(), O_RDONLY | O_CLOEXEC));
    struct stat status{};
    if (!file || ::fstat(file.get(), &status) != 0) return errno;
    contents.resize(static_cast<std::size_t>(status.st_size) + 4096);
    for (std::size_t used = 0;;) {
        if (used == contents.size()) contents.resize(2 * used);
        const ssize_t count = ::read(file.get(), contents.data() + used, contents.size() - used);
        if (count < 0 && errno != EINTR) return errno;
        if (count == 0) {
            contents.resize(used);
            return 0;
        }
        if (count > 0) used += static_cast<std::size_t>(count);
    }
}

fs::path temporary_root() {
    const std::string wanted = environment_value("TMPDIR");
    if (wanted.empty()) return "/tmp";
    std::error_code error;
    const fs::path root = fs::canonical(wanted, error);
    if (error) throw_system_error("use TMPDIR `" + wanted + "`", error.value());
    return is_plain_word(root.native()) && root.native().find(',') == std::string::npos ? root
                                                                                        : "/tmp";
}

}  // namespace

std::string read_file(const fs::path& path) {
    std::string contents;
    if (const int error = read_into(path, contents)) {
        throw_system_error("read `" + path.string() + "`", error);
    }
    return contents;
}

std::optional<std::string> try_read_file(const fs::path& path) {
    std::string contents;
    if (read_into(path, contents) != 0) return std::nullopt;
    return contents;
}

void write_all(const Descriptor& file, std::string_view contents, const fs::path& path) {
    while (!contents.empty()) {
        const ssize_t count = ::write(file.get(), contents.data(), contents.size());
        if (count < 0 && errno != EINTR) throw_system_error("write `" + path.string() + "`", errno);
        if (count > 0) contents.remove_prefix(static_cast<std::size_t>(count));
    }
}

void write_file(const fs::path& path, std::string_view contents) {
    const Descriptor file(::open(path.c_str(), O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0666));
    if (!file) throw_system_error("write `" + path.string() + "`", errno);
    write_all(file, contents, path);
}

void write_file_atomically(const fs::path& path, std::string_view contents) {
    static std::atomic<unsigned> serial = 0;
    const fs::path partial =
        path.string() + ".part-" + std::to_string(::getpid()) + "-" + std::to_string(serial++);
    try {
        write_file(partial, contents);
        if (::rename(partial.c_str(), path.c_str()) != 0) {
            throw_system_error("write `" + path.string() + "`", errno);
        }
    } catch (...) {
        ::unlink(partial.c_str());
        throw;
    }
}

void create_folders(const fs::path& path) {
    std::error_code error;
    fs::create_directories(path, error);
    if (error) throw_system_error("create the folder `" + path.string() + "`", error.value());
}

bool is_program(const fs::path& path) {
    std::error_code ignored;
    return fs::is_regular_file(path, ignored) && ::access(path.c_str(), X_OK) == 0;
}

std::optional<fs::path> find_program(std::string_view name, std::string_view search_path) {
    for (const std::string_view folder : split(search_path, ':')) {
        fs::path candidate = fs::path(folder) / name;
        if (candidate.is_absolute() && is_program(candidate)) return candidate;
    }
    return std::nullopt;
}

std::string environment_value(const char* name) {
    const char* value = std::getenv(name);
    return value != nullptr ? value : "";
}

TempFolder::TempFolder() {
    const fs::path root = temporary_root();
    std::string name = root / "miscue-XXXXXX";
    if (::mkdtemp(name.data()) == nullptr) {
        throw_system_error("create a folder in `" + root.string() + "`", errno);
    }
    path_ = name;
}

TempFolder::~TempFolder() {
    std::error_code ignored;
    fs::remove_all(path_, ignored);
}

}  // namespace miscue
