// nvcc and gcc take flags, headers and even their stages from environment variables. A verdict
// names its flags, so no such variable reaches a compiler.
#pragma once

#include <filesystem>

#include "base/support/text.hpp"

namespace miscue {

/// Just what finds the tools and their libraries, with `folder` as TMPDIR.
Words compiler_environment(const std::filesystem::path& folder);

/// The names of those variables of ours with which the user's own nvcc gets other flags.
Words ignored_nvcc_variables();

}  // namespace miscue
