#include "runner/build/shortage.hpp"

#include <sys/resource.h>
#include <sys/statvfs.h>

#include <cstdint>

#include <fmt/core.h>

#include "base/support/error.hpp"
#include "base/support/files.hpp"
#include "base/support/text.hpp"

namespace miscue {
namespace {

std::string room_below(std::uint64_t least_bytes, const fs::path& folder) {
    constexpr std::uint64_t least_files = 64;
    struct statvfs disk{};
    if (::statvfs(folder.c_str(), &disk) != 0) return {};
    // A file system that does not count blocks or files reports none of them.
    const bool lacks_bytes = disk.f_blocks > 0 && disk.f_bavail * disk.f_frsize < least_bytes;
    const bool lacks_files = disk.f_files > 0 && disk.f_favail < least_files;
    if (!lacks_bytes && !lacks_files) return {};
    return fmt::format("the disk of the temporary folder (TMPDIR) is full: {}",
                       lacks_bytes ? fmt::format("it has less than {} MiB free", least_bytes >> 20)
                                   : "it has room for no more files");
}

/// A quota shows only when something is written.
std::string refusal_to_write(const fs::path& folder) {
    constexpr std::size_t probe_bytes = std::size_t{8} << 20;
    const fs::path probe = folder / "miscue-probe";
    std::string refusal;
    try {
        write_file(probe, std::string(probe_bytes, 'x'));
    } catch (const SetupError& error) {
        refusal = without(error.what(), (folder / "").native());
    }
    ::unlink(probe.c_str());
    return refusal.empty() ? "" : fmt::format("in the temporary folder (TMPDIR), {}", refusal);
}

std::string tight_process_limit() {
    struct Need {
        decltype(RLIMIT_AS) resource;
        const char* name;
        rlim_t mebibytes;
    };
    for (const auto& [resource, name, mebibytes] :
         {Need{RLIMIT_AS, "memory", 4096}, Need{RLIMIT_DATA, "memory", 4096},
          Need{RLIMIT_STACK, "the stack", 2}, Need{RLIMIT_FSIZE, "a file's size", 128}}) {
        rlimit limit{};
        if (::getrlimit(resource, &limit) == 0 && limit.rlim_cur < mebibytes << 20) {
            return fmt::format("{} is limited to {} MiB (ulimit)", name, limit.rlim_cur >> 20);
        }
    }
    return {};
}

}  // namespace

std::string shortage_of_disk(const fs::path& folder) {
    return room_below(std::uint64_t{16} << 20, folder);
}

std::string shortage_behind_crash(const fs::path& folder) {
    // By now nvcc has removed the files that filled the disk.
    std::string shortage = room_below(std::uint64_t{128} << 20, folder);
    if (shortage.empty()) shortage = tight_process_limit();
    return shortage.empty() ? refusal_to_write(folder) : shortage;
}

void refuse_shortage(const std::string& shortage) {
    if (shortage.empty()) return;
    throw SetupError(shortage, contains(shortage, "ulimit")
                                   ? "raise the limit"
                                   : "free some space, or set TMPDIR to another folder");
}

}  // namespace miscue
