// Launches that are kept, so that the model can be held against them where there is no GPU.
//
// An example is a folder with `kernel.cu`, `kernel.cubin`, `example.json` and `bytes.bin`. The JSON
// gives each run of bytes as its offset and size in `bytes.bin`.
#pragma once

#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <vector>

#include "base/support/files.hpp"
#include "runner/crosscheck/tally.hpp"

namespace miscue::crosscheck {

struct Example {
    Origin origin;
    Subject subject;
    std::shared_ptr<const std::string> cubin;
    std::optional<Outcome> on_gpu;
};

/// The folder itself if it is an example, or else those in it or in its `examples`.
std::vector<fs::path> examples_under(const fs::path& folder);

/// Throws `UsageError` if it is damaged or of a newer format.
Example read_example(const fs::path& folder);

/// Keeps a few examples of each kind of trouble, in bounded room. Thread-safe.
class Examples {
public:
    /// Removes those that an earlier crosscheck left in `out`.
    explicit Examples(const fs::path& out);

    /// Whether a launch like this is still wanted. If so, it counts as kept.
    bool claim(const Origin& origin, const Match& match);

    /// Gives the folder; nothing if there is no room.
    std::string save(const Example& example, const Match& match);

private:
    fs::path folder_;
    std::mutex mutex_;
    std::map<std::string, std::size_t> claims_;
    std::size_t saved_ = 0;
    std::map<Match::Kind, std::size_t> used_bytes_;
};

}  // namespace miscue::crosscheck
