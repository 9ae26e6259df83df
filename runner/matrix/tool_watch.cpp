#include "runner/matrix/tool_watch.hpp"

#include <sys/stat.h>

#include <array>
#include <cstdint>
#include <map>
#include <mutex>

#include <fmt/core.h>

#include "base/support/digest.hpp"
#include "base/support/error.hpp"
#include "base/support/files.hpp"

namespace miscue {
namespace {

/// While this stays the same, so do the contents. No program can set the time of change.
using ToolStamp = std::array<std::int64_t, 4>;

ToolStamp stamp_of_tool(const fs::path& tool) {
    struct stat status{};
    if (::stat(tool.c_str(), &status) != 0) return {};
    return {static_cast<std::int64_t>(status.st_ino), status.st_size, status.st_ctim.tv_sec,
            status.st_ctim.tv_nsec};
}

struct WatchedTool {
    ToolStamp stamp{};
    std::string digest;
    bool has_changed = false;
};

/// One for the process, since nvcc is started in many places that know only its path.
struct ToolWatch {
    std::mutex mutex;
    std::map<fs::path, std::map<fs::path, WatchedTool>> by_nvcc;
};

ToolWatch& tool_watch() {
    static ToolWatch watch;
    return watch;
}

}  // namespace

std::string watch_tool(const fs::path& nvcc, const fs::path& tool) {
    const WatchedTool seen{stamp_of_tool(tool), digest_of_file(tool)};
    const std::lock_guard lock(tool_watch().mutex);
    return tool_watch().by_nvcc[nvcc].try_emplace(tool, seen).first->second.digest;
}

void forget_tools(const fs::path& nvcc) {
    const std::lock_guard lock(tool_watch().mutex);
    tool_watch().by_nvcc.erase(nvcc);
}

void require_same_tools(const fs::path& nvcc) {
    const std::lock_guard lock(tool_watch().mutex);
    for (auto& [path, tool] : tool_watch().by_nvcc[nvcc]) {
        // A new hard link or a `chmod` changes the stamp alone.
        if (const ToolStamp stamp = stamp_of_tool(path); !tool.has_changed && stamp != tool.stamp) {
            tool.stamp = stamp;
            tool.has_changed = digest_of_file(path) != tool.digest;
        }
        if (!tool.has_changed) continue;
        throw SetupError(fmt::format("`{}` was replaced while miscue ran", path.string()),
                         "start again when the installation is done");
    }
}

}  // namespace miscue
