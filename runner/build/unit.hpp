// A unit is some cases, built as one file by one recipe.
#pragma once

#include <map>
#include <memory>
#include <optional>
#include <string>

#include "runner/build/compiler.hpp"
#include "runner/cases/case.hpp"
#include "runner/engine/image.hpp"

namespace miscue {

struct UnitBuild {
    std::shared_ptr<const Image> image;  ///< Null if the build failed.
    std::optional<BuildFailure> failure;
    std::optional<BuildFailure> passing_crash;
    std::map<std::string, std::string> machine_codes;  ///< Digests, by kernel.
};

/// Takes the result of the recipe's front step to a cubin, and checks that every kernel is in it.
UnitBuild finish_unit(Compiler& compiler, const Recipe& recipe, const Cases& cases,
                      const StepResult& front);

UnitBuild build_unit(Compiler& compiler, const Recipe& recipe, const Cases& cases);

/// Builds one case with the commands that a person would type. The image has no PTX.
UnitBuild build_plainly(Compiler& compiler, const Recipe& recipe, const Case& alone);

}  // namespace miscue
