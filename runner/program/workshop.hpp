#pragma once

#include <atomic>
#include <map>
#include <mutex>
#include <optional>
#include <semaphore>
#include <string>

#include "base/support/files.hpp"
#include "runner/matrix/nvcc.hpp"
#include "runner/program/builder.hpp"

namespace miscue {

struct NvccRun {
    std::optional<FailedBuild> failed;
    std::string messages;  ///< All that the tools printed, with the user's real paths.
    double cpu_seconds = 0;
};

/// The private folder in which nvcc works. nvcc hands paths to a shell, so it is shown only
/// harmless ones: for others there is a link or a copy here. Thread-safe.
class Workshop {
public:
    Workshop(Toolkit toolkit, unsigned jobs, Seconds time_limit);

    [[nodiscard]] const Toolkit& toolkit() const { return toolkit_; }
    [[nodiscard]] Seconds time_limit() const { return time_limit_; }

    fs::path new_folder();

    /// Runs `nvcc -v` in `folder`. A crash counts only if it happens twice. Throws `SetupError`
    /// for trouble with the machine.
    NvccRun run(const Words& arguments, const fs::path& folder);

    /// A crash that did not come again when `run` repeated the step.
    [[nodiscard]] std::optional<FailedBuild> unrepeated_crash() const;

    /// A harmless path that leads to the same folder, or to the same file for the host compiler.
    fs::path safe_path(const fs::path& path);

    /// The same for a file that nvcc takes as an input. It sees through links, so this may be a
    /// copy, whose neighbours are then not beside it.
    fs::path safe_input(const fs::path& file);

    /// Sorted flags, with harmless paths.
    Words safe_flags(const Words& flags);

    /// Puts the real paths in place of those of the links and copies.
    [[nodiscard]] std::string with_real_paths(std::string text) const;

    [[nodiscard]] bool holds(const fs::path& path) const;

private:
    fs::path stand_in_for(const fs::path& real, bool copy);

    Toolkit toolkit_;
    Seconds time_limit_;
    TempFolder root_;
    std::atomic<unsigned> folders_ = 0;
    std::counting_semaphore<> free_jobs_;
    mutable std::mutex mutex_;
    std::map<std::pair<fs::path, bool>, fs::path> stand_ins_;
    std::optional<FailedBuild> unrepeated_crash_;
};

}  // namespace miscue
