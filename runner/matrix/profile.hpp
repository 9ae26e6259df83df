#pragma once

#include <string>
#include <vector>

#include "base/support/text.hpp"

namespace miscue {

/// A named set of nvcc flags.
struct Profile {
    std::string name;
    Words flags;
    std::string summary;
    bool quick = false;    ///< Whether the `quick` suite uses it. The `full` suite uses all.
    std::string location;  ///< Where a user defined it; empty for a shipped one.

    [[nodiscard]] bool is_shipped() const { return location.empty(); }
};

const std::vector<Profile>& shipped_profiles();

/// Throws `UsageError` for a name or flag that a profile cannot have: one that nvcc's shell would
/// expand or execute, or that takes over the input, output or arch.
void validate_profile(const Profile& profile);

/// The flags without `-Xptxas` and its values.
Words without_ptxas_options(const Words& flags);

/// The flags that can change what the source means: macros, headers, language and host compiler.
Words source_flags_among(const Words& flags);

enum class DeviceLink { none, relocatable, link_time_optimised };

DeviceLink device_link_of(const Words& flags);

}  // namespace miscue
