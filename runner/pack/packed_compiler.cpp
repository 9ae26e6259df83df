#include "runner/pack/packed_compiler.hpp"

#include <fmt/core.h>

namespace miscue {

StepResult PackedCompiler::run(const Step& step, const std::string& input) {
    throw_if_interrupted();
    const auto& steps = pack_.contents().steps;
    const auto found = steps.find(packed_step_key(step, input));
    if (found == steps.end()) {
        return {.failure = BuildFailure{.kind = BuildFailure::Kind::machine,
                                        .message = "the pack lacks this build"}};
    }
    const PackedStep& packed = found->second;
    if (packed.failure) return {.failure = packed.failure};
    return {.output = std::make_shared<const std::string>(pack_.read(packed.output_blob)),
            .passing_crash = packed.passing_crash};
}

Recipe PackedCompiler::recipe_for(const Toolkit& toolkit, const Profile& profile, Arch arch) {
    for (const auto& [name, recipe] : pack_.contents().blame_recipes) {
        if (name == toolkit.name && recipe.arch == arch && recipe.profile.flags == profile.flags) {
            return recipe;
        }
    }
    throw SetupError(fmt::format("the pack has no build with `{}`", join(profile.flags, " ")));
}

Cases PackedCompiler::smallest_unit(const Case& source) {
    return pack_.manifest().batches().at(source.batch).cases;
}

}  // namespace miscue
