#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "runner/scan/compile_flags.hpp"

namespace miscue {

/// One command that compiles a CUDA file. Its names do not depend on where the project lies.
struct ProjectFile {
    std::string name;     ///< The case: `target/path`, or `path` if the target is not known.
    std::string family;   ///< The target, or `files`.
    std::string path;     ///< From the project's root, or from `build/` for a generated file.
    std::string profile;  ///< The configuration, if the build has several; else `project`.
    std::string arch;     ///< Such as `sm_80,sm_90`; `default` if the command names none.

    std::filesystem::path source;  ///< Absolute.
    CompileFlags flags;
    std::string other_compiler;  ///< Its name, if it is not nvcc that compiles the file.
    std::string problem;         ///< Why the command cannot be repeated; empty if it can.
};

/// Sorted by name and profile, which no two share. Throws `UsageError` for a bad database.
std::vector<ProjectFile> read_project(const std::filesystem::path& database);

}  // namespace miscue
