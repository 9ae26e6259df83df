#pragma once

#include <filesystem>
#include <vector>

#include "base/support/text.hpp"
#include "runner/matrix/toolkit.hpp"

namespace miscue {

/// `$XDG_CACHE_HOME/miscue`, or `~/.cache/miscue`.
std::filesystem::path user_cache_folder();

/// Each nvcc on PATH and in the usual install folders, once, with links resolved.
std::vector<std::filesystem::path> installed_nvccs();

struct FoundToolkits {
    std::vector<Toolkit> toolkits;  ///< No two have the same contents or the same name.
    Words problems;                 ///< Installed ones that do not work, and why.
};

/// The toolkits with these names (a root folder, an nvcc path, or the version of an installed
/// one), or all installed ones if there is no name. Throws `UsageError` for an unknown name, and
/// `SetupError` if a named one does not work.
FoundToolkits find_toolkits(const Words& names);

/// What to tell someone who has no toolkit.
inline constexpr const char* how_to_get_nvcc =
    "install one with `micromamba create -p DIR -c conda-forge cuda-nvcc-impl=13.0` and pass "
    "`--toolkit DIR`, or put nvcc on PATH";

}  // namespace miscue
