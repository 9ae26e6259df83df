#include "runner/build/unit.hpp"

#include "runner/cases/manifest.hpp"
#include "runner/engine/cubin.hpp"

namespace miscue {
namespace {

/// An empty source compiles, and a tool may claim success for less than it did.
UnitBuild checked_build(const Cases& cases, const StepResult& last,
                        const std::shared_ptr<const std::string>& ptx) {
    if (last.failure) return {.failure = last.failure};
    const auto false_success = [](const char* message) {
        return UnitBuild{.failure = BuildFailure{.kind = BuildFailure::Kind::crash,

                                                 .message = message}};
    };
    auto codes = machine_codes(*last.output);
    if (!codes) return false_success("the output is not a whole cubin");
    for (const Case* member : cases) {
        if (!codes->contains(member->kernel)) {
            return false_success("the kernel is missing from the cubin");
        }
    }
    return {.image = std::make_shared<const Image>(last.output, ptx),
            .passing_crash = last.passing_crash,
            .machine_codes = std::move(*codes)};
}

}  // namespace

UnitBuild finish_unit(Compiler& compiler, const Recipe& recipe, const Cases& cases,
                      const StepResult& front) {
    if (front.failure) return {.failure = front.failure};
    UnitBuild build = checked_build(cases, compiler.run(recipe.back, *front.output),
                                    recipe.leaves_ptx() ? front.output : nullptr);
    if (front.passing_crash) build.passing_crash = front.passing_crash;
    return build;
}

UnitBuild build_unit(Compiler& compiler, const Recipe& recipe, const Cases& cases) {
    return finish_unit(compiler, recipe, cases, compiler.run(recipe.front, joined_source(cases)));
}

UnitBuild build_plainly(Compiler& compiler, const Recipe& recipe, const Case& alone) {
    return checked_build({&alone}, compiler.run(recipe.plain, joined_source({&alone})), nullptr);
}

}  // namespace miscue
