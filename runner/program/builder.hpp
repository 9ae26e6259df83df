// Builds a user's program with real nvcc, as given and in the variants that blame needs.
#pragma once

#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "base/support/interrupt.hpp"
#include "runner/build/failure.hpp"
#include "runner/matrix/arch.hpp"
#include "runner/matrix/toolkit.hpp"
#include "runner/program/flags.hpp"
#include "runner/program/program.hpp"
#include "runner/program/variant.hpp"

namespace miscue {

/// What the runtime registers as one module: a CUDA file's code, or all of it under `-rdc`.
struct DeviceModule {
    std::vector<std::filesystem::path> sources;  ///< Absolute.
    /// A text for each source. Under `-dlto` it is the PTX that the link made, or if the toolkit
    /// keeps none, that of plain `-rdc`; `ptx_is_final` is then false.
    std::vector<std::string> ptx;
    bool ptx_is_final = true;
    /// For each source, the file that holds it as the device's compiler read it.
    std::vector<std::filesystem::path> preprocessed;
    std::shared_ptr<const std::string> cubin;  ///< Ready to load.
};

struct FailedBuild {
    BuildFailure failure;
    std::filesystem::path source;  ///< Absolute; empty if a link failed.
    Words commands;                ///< As `nvcc -v` printed them; the last one failed.
    std::string messages;          ///< The whole log.
    std::filesystem::path folder;  ///< Where nvcc worked, with what it kept.
};

struct Build {
    std::optional<FailedBuild> failed;
    std::vector<DeviceModule>
        modules;  ///< In the same order, and with the same names, in all variants.
    std::string warnings;
};

enum class Runtime { stand_in, real };

struct Executable {
    std::optional<FailedBuild> failed;
    std::filesystem::path path;
};

/// Thread-safe. Each result is made once, in a private folder, and lives as long as the builder.
/// Files build in parallel, up to `jobs` processes in all. Trouble with the machine throws
/// `SetupError`, and Ctrl-C `Interrupted`.
class ProgramBuilder {
public:
    /// Throws `UsageError` for a missing or unreadable file, and for bad flags.
    ProgramBuilder(Program program, Toolkit toolkit, Arch arch, unsigned jobs, Seconds time_limit);
    virtual ~ProgramBuilder();

    [[nodiscard]] const Program& program() const;
    [[nodiscard]] const ProgramFlags& flags() const;
    [[nodiscard]] const Toolkit& toolkit() const;
    [[nodiscard]] Arch arch() const;
    [[nodiscard]] Seconds time_limit() const;

    /// The files that nvcc compiles as CUDA, by their absolute paths.
    [[nodiscard]] std::vector<std::filesystem::path> cuda_sources() const;
    /// Those that it hands to the host compiler.
    [[nodiscard]] virtual std::vector<std::filesystem::path> host_sources() const;

    /// Compiles host and device code. With a `last_phase` it goes just that far.
    virtual const Build& objects(const Variant& variant);

    /// The device code alone, which is quicker unless `objects` has made it already.
    virtual const Build& device_code(const Variant& variant);

    /// Links `objects`. With the stand-in, every CUDA function or library call that it lacks
    /// reports itself when called. Throws `UsageError` if the program has no `main`.
    virtual const Executable& executable(const Variant& variant, Runtime runtime);

    /// A crash so far that went away when the step was repeated. It names no source or folder.
    [[nodiscard]] std::optional<FailedBuild> unrepeated_crash() const;

    /// Which of `objects(variant).modules` a program registered as this fatbin; nothing for device
    /// code that came ready-built.
    std::optional<std::size_t> module_of(const Variant& variant, const std::string& fatbin);

    /// The one nvcc command that a person would type for this variant.
    [[nodiscard]] Words plain_command(const Variant& variant) const;

    /// Whether a file named in debug information is the user's: not the toolkit's or the system's.
    [[nodiscard]] virtual bool is_users_file(const std::string& file) const;

    /// Such a file by its real absolute path, if the build had to read a copy.
    [[nodiscard]] virtual std::filesystem::path real_path(const std::string& file) const;

protected:
    /// For one whose builds were made elsewhere. It starts no nvcc and reads no file.
    ProgramBuilder(Program program, ProgramFlags flags, Toolkit toolkit, Arch arch);

private:
    struct State;
    std::unique_ptr<State> state_;
};

}  // namespace miscue
