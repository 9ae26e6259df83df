#pragma once

#include <filesystem>
#include <stdexcept>
#include <string>
#include <string_view>

#include "base/support/text.hpp"

namespace miscue {

/// nvdisasm ran, and refused the cubin or crashed on it.
class UnreadableCubin : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
};

/// Runs nvdisasm. Thread-safe.
class Disassembler {
public:
    /// A start of nvdisasm costs half a second, so listings are kept under `cache_folder`, if there
    /// is one.
    explicit Disassembler(std::filesystem::path nvdisasm,
                          const std::filesystem::path& cache_folder = {});

    /// What the simulator reads. Throws as the other does.
    [[nodiscard]] std::string listing(std::string_view cubin) const;

    /// All that it prints under these flags. Throws `UnreadableCubin`, `SetupError` for trouble
    /// with the machine, and `Interrupted`.
    [[nodiscard]] std::string listing(std::string_view cubin, const Words& flags) const;

private:
    [[nodiscard]] std::string run(std::string_view cubin, const Words& flags) const;

    std::filesystem::path nvdisasm_;
    std::filesystem::path listings_;  ///< Empty if none are kept.
    std::string digest_;              ///< Of the program.
};

}  // namespace miscue
