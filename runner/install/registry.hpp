// Where toolkits come from. A registry is reached only through its ordinary client, so the user's
// mirrors, proxies and package cache apply.
#pragma once

#include <filesystem>
#include <string>

#include "base/support/process.hpp"

namespace miscue {

/// Every function throws `SetupError` if the client is missing or fails.
struct Registry {
    const char* name;
    int oldest_major;  ///< It has no whole toolkit before this version.
    /// Of nvcc, in any order.
    Words (*versions)();
    /// Makes the folder `root`, with `bin/nvcc` in it. It may leave other files beside that folder.
    void (*fetch_toolkit)(const std::string& version, const std::filesystem::path& root);
    /// Gives the program, somewhere in the new `folder`. `start` is such as `12.9` or `12`.
    std::filesystem::path (*fetch_nvdisasm)(const std::string& start,
                                            const std::filesystem::path& folder);
};

extern const Registry conda_forge;
extern const Registry pypi;

/// Puts gcc and g++ from conda-forge in `folder`, made to work once that is renamed to `home`.
void fetch_gcc(int major, const std::filesystem::path& folder, const std::filesystem::path& home);

inline constexpr Seconds listing_time_limit{180};
inline constexpr Seconds download_time_limit{3600};

/// The output of `client` and `arguments`. Throws `SetupError` with its last lines if it fails.
std::string run_client(Words client, const Words& arguments, Seconds time_limit);

/// The end of a tool's output, indented to stand under a message.
std::string indented_tail(std::string_view output);

}  // namespace miscue
