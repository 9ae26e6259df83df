// Which host compiler an nvcc gets. Each toolkit refuses a gcc that is newer than itself.
#pragma once

#include <filesystem>
#include <string>

#include "base/support/text.hpp"

namespace miscue {

/// In the user's cache, with a subfolder for each major version of gcc that miscue installed.
inline constexpr const char* host_compilers_folder_name = "host-compilers";

struct HostChoice {
    int newest_accepted = 0;  ///< The major version of gcc; 0 if the toolkit does not say.
    /// Whether the gcc on PATH is too new, or missing. Only then is another looked for.
    bool needs_another = false;
    std::filesystem::path other;  ///< The newest g++ that it accepts; empty if there is none.

    [[nodiscard]] bool is_lacking() const { return needs_another && other.empty(); }
};

/// Looks for `g++-N` on PATH, and then among the compilers that miscue installed.
HostChoice choose_host_compiler(const std::filesystem::path& nvcc);

/// What to put before `arguments` so that nvcc accepts its host compiler. Nothing if it accepts the
/// one on PATH, if there is no better one, or if the arguments make their own choice.
Words host_compiler_flags(const std::filesystem::path& nvcc, const Words& arguments = {});

}  // namespace miscue
