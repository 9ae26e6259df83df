#pragma once

#include <filesystem>
#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <string>

#include "base/results/run_record.hpp"
#include "runner/build/cache.hpp"
#include "runner/build/failure.hpp"
#include "runner/cases/case.hpp"
#include "runner/matrix/recipe.hpp"

namespace miscue {

struct StepResult {
    std::shared_ptr<const std::string> output;  ///< Null if the step failed.
    std::optional<BuildFailure> failure;
    /// A crash that did not happen again when the step was repeated.
    std::optional<BuildFailure> passing_crash;
};

/// Runs build steps through the cache. No list of messages could name all of a machine's troubles,
/// so a failure is remembered for this run alone. Thread-safe.
class Compiler {
public:
    Compiler(const std::filesystem::path& cache_folder, Seconds time_limit)
        : cache_(cache_folder), time_limit_(time_limit) {}
    virtual ~Compiler() = default;

    /// A crash or a set-up error counts only if it happens twice. Throws `Interrupted`.
    virtual StepResult run(const Step& step, const std::string& input);

    // A pack stands in for nvcc, and has only what was foreseen.
    virtual Recipe recipe_for(const Toolkit& toolkit, const Profile& profile, Arch arch) {
        return make_recipe(toolkit, profile, arch);
    }
    /// The fewest cases with which this one can be built.
    virtual Cases smallest_unit(const Case& source) { return {&source}; }
    /// Whether a case that builds in its batch can be built alone too.
    virtual bool builds_alone() { return true; }

    /// Fills in the compilers' part.
    void add_costs(Costs& costs);

    std::string cache_problem() { return cache_.problem(); }

private:
    struct Attempt;

    Attempt attempt(const Step& step, const std::string& input);

    Cache cache_;
    Seconds time_limit_;
    std::mutex mutex_;
    Costs costs_;
    std::map<std::string, BuildFailure> failures_;
};

}  // namespace miscue
