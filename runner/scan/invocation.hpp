#pragma once

#include <filesystem>
#include <string>

#include "runner/scan/database.hpp"

namespace miscue {

/// The compiler's part of a command, without launchers such as `ccache` or `env`.
struct Invocation {
    bool is_nvcc = false;
    /// The name of another program that compiles the file as CUDA; empty if there is none.
    std::string other_compiler;
    std::filesystem::path folder;
    /// For nvcc, with those that variables such as `CPATH` stand for.
    Words flags;
};

Invocation invocation_of(const DatabaseEntry& entry);

}  // namespace miscue
