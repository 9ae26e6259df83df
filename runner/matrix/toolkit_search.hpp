#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "base/support/text.hpp"
#include "runner/matrix/toolkit.hpp"

namespace miscue {

/// `$XDG_CACHE_HOME/miscue`, or `~/.cache/miscue`.
std::filesystem::path user_cache_folder();

/// Where `miscue toolkits install` puts them.
std::filesystem::path own_toolkits_folder();

/// Each nvcc on PATH and in the usual install folders, once, with links resolved.
std::vector<std::filesystem::path> installed_nvccs();

struct InstalledNvcc {
    std::string version;
    std::filesystem::path nvcc;
    bool is_ours = false;  ///< It is in `own_toolkits_folder()`.
};

/// Those of `installed_nvccs()` that tell their version.
std::vector<InstalledNvcc> installed_versions();

/// The machine's first nvcc whose version starts so, or else the newest such of ours. `latest` is
/// the newest of all.
std::optional<std::filesystem::path> find_installed_nvcc(const std::string& version);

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
    "install one with `miscue toolkits install latest`, or put nvcc on PATH";

}  // namespace miscue
