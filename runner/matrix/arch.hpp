#pragma once

#include <string>
#include <string_view>

#include "base/support/text.hpp"

namespace miscue {

struct Arch {
    int number = 0;   ///< 90 for `sm_90`.
    char suffix = 0;  ///< `a` (this GPU alone), `f` (its family), or 0.

    [[nodiscard]] std::string name() const;
    /// Whether a cubin for this arch loads on a GPU of that compute capability (90 for 9.0).
    [[nodiscard]] bool runs_on(int gpu) const;

    bool operator==(const Arch&) const = default;
};

/// Accepts the archs of nvcc 12.0 to 13.2, and those in `also_known` with any suffix. Throws
/// `UsageError` for others.
Arch parse_arch(std::string_view name, const Words& also_known, const std::string& location = {});

}  // namespace miscue
