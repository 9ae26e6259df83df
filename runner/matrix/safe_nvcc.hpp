// nvcc puts the path by which it was started between double quotes, and hands that to a shell.
#pragma once

#include <filesystem>

namespace miscue {

/// Throws `UsageError` if that shell would expand the path.
void require_safe_toolkit_path(const std::filesystem::path& path);

/// The path by which to start this nvcc: its own, or one through a link to its toolkit in the
/// user's cache. Throws `UsageError` if neither is safe.
std::filesystem::path safe_nvcc(const std::filesystem::path& nvcc);

}  // namespace miscue
