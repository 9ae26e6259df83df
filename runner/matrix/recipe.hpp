#pragma once

#include <string>
#include <vector>

#include "base/support/text.hpp"
#include "reference/workload.hpp"
#include "runner/matrix/arch.hpp"
#include "runner/matrix/profile.hpp"
#include "runner/matrix/toolkit.hpp"

namespace miscue {

/// nvcc commands that turn one file into another, in a folder of their own.
struct Step {
    std::string name;  ///< `front`, `back` or `plain`.
    const Toolkit* toolkit = nullptr;
    std::string input;
    std::string output;
    std::vector<Words> commands;  ///< nvcc's arguments.
    /// Set if the step preprocesses, and so depends on the host compiler and on headers.
    std::string host_compiler_digest;
    /// Of the commands that nvcc says it will run, to which a wrapper script may have added.
    std::string stages_digest;

    bool operator==(const Step&) const = default;
};

/// How one toolkit builds for one profile and arch.
struct Recipe {
    const Toolkit* toolkit = nullptr;
    Profile profile;
    Arch arch;
    std::string unsupported;  ///< Why the toolkit lacks this combination; empty if it has it.

    Step front;  ///< Source to PTX or, with `-dlto`, to cicc's IR. Profiles may have equal ones.
    Step back;   ///< That to a cubin.
    Step plain;  ///< Source to a cubin, as a person would type it.
    reference::FloatMode float_mode;

    [[nodiscard]] bool leaves_ptx() const { return front.output.ends_with(".ptx"); }
    /// Whether it differs from the default profile, but only after the PTX.
    [[nodiscard]] bool differs_only_after_ptx() const;
};

/// Asks the toolkit what it makes of the combination. `toolkit` must outlive the recipe.
Recipe make_recipe(const Toolkit& toolkit, const Profile& profile, Arch arch);

/// Every combination. Throws `UsageError` if a user's profile has flags that none of the toolkits
/// takes, since that is a typing mistake rather than a gap.
std::vector<Recipe> make_recipes(const std::vector<Toolkit>& toolkits,
                                 const std::vector<Profile>& profiles,
                                 const std::vector<Arch>& archs);

}  // namespace miscue
