#include "runner/build/control.hpp"

#include <map>
#include <set>

#include <fmt/core.h>

#include "base/support/error.hpp"
#include "runner/build/unit.hpp"

namespace miscue {

std::optional<BuildFailure> failure_of_control(Compiler& compiler, const Recipe& recipe) {
    using Kind = BuildFailure::Kind;
    const StepResult front = compiler.run(recipe.front, "__global__ void control() {}\n");
    std::optional<BuildFailure> failure = finish_unit(compiler, recipe, {}, front).failure;
    if (failure && failure->kind == Kind::rejected) {
        // A toolkit that takes a shipped profile's flags and then builds nothing is broken.
        failure->kind = recipe.profile.is_shipped() ? Kind::machine : Kind::unsupported;
    }
    return failure;
}

void refuse_unusable_profiles(Compiler& compiler, const std::vector<Recipe>& recipes) {
    std::set<std::string> usable;
    std::map<std::string, UsageError> refused;
    for (const Recipe& recipe : recipes) {
        const Profile& profile = recipe.profile;
        if (profile.is_shipped() || !recipe.unsupported.empty() || usable.contains(profile.name)) {
            continue;
        }
        const std::optional<BuildFailure> failure = failure_of_control(compiler, recipe);
        if (!failure || failure->kind != BuildFailure::Kind::unsupported) {
            usable.insert(profile.name);
            refused.erase(profile.name);
            continue;
        }
        refused.try_emplace(
            profile.name, fmt::format("with the profile `{}`, {}", profile.name, failure->reason()),
            "check its flags", profile.location);
    }
    if (!refused.empty()) throw UsageError(refused.begin()->second);
}

}  // namespace miscue
