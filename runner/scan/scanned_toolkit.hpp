#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "base/support/memo.hpp"
#include "runner/matrix/toolkit.hpp"
#include "runner/scan/compile_flags.hpp"

namespace miscue {

/// Fits a project's flags, which were written for one toolkit, to another. Thread-safe.
class ScannedToolkit {
public:
    explicit ScannedToolkit(Toolkit toolkit);

    [[nodiscard]] const Toolkit& toolkit() const { return toolkit_; }

    /// The targets without the codes that this toolkit lacks. Their archs are added to `lacking`.
    std::vector<CodeTarget> usable_targets(const std::vector<CodeTarget>& targets, Words& lacking);

    /// Each folder of any toolkit's headers becomes the same folder of this one. It stays a system
    /// folder if it was one, which decides whether its warnings show.
    [[nodiscard]] Words with_own_headers(const Words& flags) const;

    /// Whether a folder such as `cub` is among its headers.
    [[nodiscard]] bool has_header_folder(const std::filesystem::path& name) const;

private:
    bool has_arch(const std::string& name);

    Toolkit toolkit_;
    std::filesystem::path headers_;
    Memo<std::string, bool> probed_archs_;
};

/// The flags without the folders of any toolkit's headers, so that they suit every toolkit.
Words without_toolkit_headers(const Words& flags);

}  // namespace miscue
