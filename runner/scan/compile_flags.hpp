#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "runner/program/flags.hpp"

namespace miscue {

/// One `--generate-code`, or `-arch` with its `-code`.
struct CodeTarget {
    std::string arch;  ///< Such as `compute_80`. With no codes also `sm_80`, `native` or `all`.
    Words codes;

    [[nodiscard]] std::string flag() const;
    /// Its archs by their real names, such as `sm_80` for `compute_80` and `lto_80`.
    [[nodiscard]] Words real_archs() const;

    auto operator<=>(const CodeTarget&) const = default;
};

/// How a command compiles its file, without all that would write one.
struct CompileFlags {
    /// Spelled as in `ProgramFlags::compile`, with the language and the phase.
    Words words;
    std::vector<CodeTarget> targets;
    /// `#define` lines for the macros that nvcc's shell would act on.
    std::string macro_header;

    auto operator<=>(const CompileFlags&) const = default;
};

/// The real archs of these targets, lowest first.
Words archs_of(const std::vector<CodeTarget>& targets);

/// Nothing if the command does not compile `source` as CUDA, as with `-E` or a host file. Throws
/// `UsageError` for flags that cannot be read, or cannot be honoured safely.
std::optional<CompileFlags> read_compile_flags(const Words& flags,
                                               const std::filesystem::path& source,
                                               const std::filesystem::path& folder);

}  // namespace miscue
