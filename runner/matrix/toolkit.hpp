#pragma once

#include <filesystem>
#include <string>

#include "base/support/text.hpp"

namespace miscue {

/// One nvcc installation.
struct Toolkit {
    std::string name;     ///< The version, with `+digest` if another in the run has that version.
    std::string version;  ///< Such as `13.0.88`.
    std::filesystem::path nvcc;
    std::filesystem::path real_folder;  ///< That of the real nvcc, if `nvcc` is a wrapper too.
    std::string digest;                 ///< Of the contents of its tools: its identity.
    Words archs;                        ///< Without suffixes.
    bool has_libnvvm = false;

    [[nodiscard]] int major_version() const { return std::stoi(version); }
};

/// The version of the nvcc at this path. Throws `UsageError` if nvcc's shell would expand the
/// path, and `SetupError` if it does not answer as nvcc does.
std::string nvcc_version(const std::filesystem::path& nvcc);

/// Asks nvcc about itself and hashes its tools. Throws as `nvcc_version` does, and `SetupError` if
/// the toolkit cannot work, as when it has no host compiler.
Toolkit inspect_toolkit(const std::filesystem::path& nvcc);

/// The long and short names of the options that it documents.
Words nvcc_options(const Toolkit& toolkit);

struct HostCompiler {
    std::filesystem::path program;
    std::string version;  ///< The first line of `--version`.
    std::string digest;   ///< Of the program and its preprocessor.
};

/// `program` is a name on PATH or a path, as nvcc would run it. Throws `SetupError`.
HostCompiler inspect_host_compiler(const std::string& program);

}  // namespace miscue
