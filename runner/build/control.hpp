// An empty kernel tells a fault in a case from one in the toolkit or the profile.
#pragma once

#include <optional>
#include <vector>

#include "runner/build/compiler.hpp"

namespace miscue {

/// How the recipe fails on an empty kernel, if it does: then no case is guilty.
std::optional<BuildFailure> failure_of_control(Compiler& compiler, const Recipe& recipe);

/// Throws `UsageError` for a user's profile with which no toolkit builds an empty kernel. That is
/// where a flag for one of the stages shows to be mistyped, since nvcc only passes it on.
void refuse_unusable_profiles(Compiler& compiler, const std::vector<Recipe>& recipes);

}  // namespace miscue
