#pragma once

#include <memory>
#include <string>
#include <vector>

#include "base/support/error.hpp"
#include "base/support/memo.hpp"
#include "runner/program/workshop.hpp"

namespace miscue {

/// Every file compiled, and none has a `main`.
struct MissingMain : UsageError {
    using UsageError::UsageError;
};

struct DeviceLinkResult {
    std::optional<FailedBuild> failed;
    std::shared_ptr<const std::string> cubin;
    Words host_inputs;  ///< What the host's link needs besides the objects.
};

/// Links a program's objects. Thread-safe.
class Linker {
public:
    /// `headers` is the toolkit's include folder.
    Linker(Workshop& workshop, Arch arch, fs::path headers)
        : workshop_(workshop), arch_(arch), headers_(std::move(headers)) {}

    /// Makes a static library.
    fs::path archive(const std::vector<fs::path>& objects);

    DeviceLinkResult link_device_code(const ProgramFlags& flags,
                                      const std::vector<fs::path>& objects);

    /// As plain nvcc does.
    Executable link_for_gpu(const ProgramFlags& flags, const std::vector<fs::path>& objects);

    /// `device_inputs` are those of the device link, if there has been one.
    Executable link_with_stand_in(const ProgramFlags& flags, const std::vector<fs::path>& objects,
                                  Words device_inputs);

private:
    Words link_arguments(const ProgramFlags& flags, const std::vector<fs::path>& objects,
                         bool with_nvidia_libraries);
    const Words& stand_in_inputs(const ProgramFlags& flags);
    std::string compile_helper(const ProgramFlags& flags, const fs::path& source);
    std::string compile_stubs(const ProgramFlags& flags, const Words& names);
    bool is_nvidia_function(const std::string& name);

    Workshop& workshop_;
    Arch arch_;
    fs::path headers_;
    Memo<int, Words> stand_in_inputs_;
    Memo<int, std::string> declarations_;
};

/// Whether a function, library or header belongs to cuBLAS, cuFFT or one of their kin.
bool is_of_nvidia_library(const std::string& name);

/// The symbols that a linker's messages call undefined.
Words undefined_symbols_in(std::string_view messages);

}  // namespace miscue
