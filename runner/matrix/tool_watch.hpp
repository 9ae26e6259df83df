// A toolkit's digest is taken once, but its files may be replaced while miscue runs. What the new
// or half-copied tools make must not go into a verdict or the cache under the old name.
#pragma once

#include <filesystem>
#include <string>

namespace miscue {

/// Gives the digest of a file that builds with `nvcc` depend on, and from now on holds the file to
/// it. Empty if the file cannot be read.
std::string watch_tool(const std::filesystem::path& nvcc, const std::filesystem::path& tool);

/// For a toolkit that is about to be inspected afresh.
void forget_tools(const std::filesystem::path& nvcc);

/// Throws `SetupError` if one of those files has, or was seen to have, other contents.
void require_same_tools(const std::filesystem::path& nvcc);

}  // namespace miscue
