#pragma once

#include <exception>

#include "runner/pack/pack.hpp"
#include "runner/program/builder.hpp"

namespace miscue {

/// A check has asked for a build that was not foreseen. Going on without it could accuse wrongly.
struct NotPacked : std::exception {
    explicit NotPacked(Words command) : command(std::move(command)) {}

    Words command;
};

/// Gives a program's builds out of a pack. Its executables must be at `packed_executable`.
class PackedBuilder : public ProgramBuilder {
public:
    PackedBuilder(Pack& pack, const PackedProgram& packed, Program program, const Recipe& recipe)
        : ProgramBuilder(std::move(program), packed.flags, *recipe.toolkit, recipe.arch),
          pack_(pack),
          packed_(packed) {}

    [[nodiscard]] std::vector<fs::path> host_sources() const override;
    const Build& objects(const Variant& variant) override;
    const Build& device_code(const Variant& variant) override { return objects(variant); }
    /// Throws `SetupError` if this machine lacks a library that the program needs.
    const Executable& executable(const Variant& variant, Runtime runtime) override;
    [[nodiscard]] bool is_users_file(const std::string& file) const override;
    [[nodiscard]] fs::path real_path(const std::string& file) const override;

private:
    DeviceModule unpack_module(const PackedModule& packed);

    Pack& pack_;
    const PackedProgram& packed_;
    TempFolder folder_;
    Memo<Variant, Build> builds_;
    Memo<std::pair<Variant, Runtime>, Executable> executables_;
};

fs::path packed_executable(const Pack& pack, const std::string& blob);

}  // namespace miscue
