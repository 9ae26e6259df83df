#include "runner/judge/investigator.hpp"

#include <algorithm>
#include <array>

#include <fmt/core.h>

#include "base/results/caveat.hpp"
#include "base/support/error.hpp"
#include "runner/engine/sass_engine.hpp"
#include "simulator/core/stop.hpp"

namespace miscue {
namespace {

using simulator::Variation;

constexpr std::array<Variation, 3> tried_variations{{
    {Variation::Approximation::nearest, false},
    {Variation::Approximation::low, true},
    {Variation::Approximation::high, false},
}};

/// A kernel case has no undefined behaviour by design; these would show that it has.
bool shows_fault_of_source(const Trial& unoptimised) {
    namespace cause = simulator::cause;
    const std::array causes{cause::out_of_bounds, cause::misaligned, cause::uninitialised,
                            cause::race, cause::barrier};
    return std::ranges::count(causes, unoptimised.cause) > 0;
}

/// Why the simulated machine code's failure does not convict ptxas; empty if it does.
std::string doubt_about_model(const Suspect& suspect, const Trial& unoptimised) {
    const Arch arch = suspect.recipe.arch;
    if (is_unchecked_model(EngineKind::sass, arch)) {
        return fmt::format("the model of {} is {}", arch.name(), unchecked_caveat);
    }
    if (unoptimised.failed()) {
        return "the simulator gets unoptimised machine code wrong too, so it may be at fault";
    }
    const auto& engine = dynamic_cast<const SassEngine&>(suspect.engine);
    for (std::size_t i = 1; i < tried_variations.size(); ++i) {
        SassEngine varied = engine.varied(tried_variations[i], i);
        if (try_once(varied, suspect.image, arch, suspect.prepared).passed()) {
            return "its machine code is right under some legal variations";
        }
    }
    return {};
}

}  // namespace

Trial Investigator::try_alone(const Suspect& suspect) try {
    const bool needs_ptx = suspect.engine.kind() == EngineKind::ptx;
    const UnitBuild alone = needs_ptx ? build_unit(compiler_, suspect.recipe, {&suspect.source})
                                      : build_plainly(compiler_, suspect.recipe, suspect.source);
    if (alone.failure) return {Verdict::not_run, "", alone.failure->reason()};
    return try_once(suspect.engine, *alone.image, suspect.recipe.arch, suspect.prepared);
} catch (const SetupError& error) {
    return {Verdict::not_run, "", error.what()};
}

/// Gives the first trial that does not pass, if there is one.
Trial Investigator::simulate_with_every_variation(const Suspect& suspect, unsigned& passes) {
    Trial first_miss;
    passes = 0;
    for (std::size_t i = 0; i < tried_variations.size(); ++i) {
        PtxEngine engine = simulator_.varied(tried_variations[i], i);
        Trial trial = try_once(engine, suspect.image, suspect.recipe.arch, suspect.prepared);
        if (trial.passed()) {
            ++passes;
        } else if (first_miss.passed()) {
            first_miss = std::move(trial);
        }
    }
    return first_miss;
}

const Investigator::Unoptimised& Investigator::try_unoptimised(const Suspect& suspect) {
    const Recipe& recipe = suspect.recipe;
    Words flags = source_flags_among(recipe.profile.flags);
    flags.emplace_back("-G");
    const Setting setting{recipe.toolkit, recipe.arch.name(), flags};
    const EngineKind engine = suspect.engine.kind();
    return unoptimised_.get({setting, &suspect.source, engine}, [&]() -> Unoptimised {
        const Recipe& debug = debug_recipes_.get(setting, [&] {
            return compiler_.recipe_for(*recipe.toolkit, {.name = "debug", .flags = flags},
                                        recipe.arch);
        });
        const UnitBuild build =
            build_unit(compiler_, debug, compiler_.smallest_unit(suspect.source));
        if (build.failure) return {{Verdict::not_run, "", build.failure->reason()}, {}};
        const PreparedCase prepared = prepare_case(suspect.source, debug.float_mode);
        const auto on = [&](Engine& used) {
            return try_once(used, *build.image, recipe.arch, prepared);
        };
        const Trial simulated = on(simulator_);
        return {simulated, engine == EngineKind::ptx ? simulated : on(suspect.engine)};
    });
}

void Investigator::assign_blame(const Suspect& suspect, Failure& failure) try {
    unsigned passes = 0;
    const Trial miss = suspect.image.ptx ? simulate_with_every_variation(suspect, passes) : Trial{};
    // cicc lays out the parameters of a call, so no source can be at fault for this.
    if (miss.cause == simulator::cause::misaligned_parameter) {
        failure.blame = Blame::cicc;
        failure.evidence = "the cell's own PTX is invalid: " + miss.reason;
        return;
    }

    const auto& [unoptimised, unoptimised_on_engine] = try_unoptimised(suspect);
    if (!unoptimised.passed()) {
        if (shows_fault_of_source(unoptimised)) failure.blame = Blame::source;
        failure.evidence = fmt::format("unoptimised PTX does not clear the case: {}, {}",
                                       name_of(unoptimised.verdict), unoptimised.reason);
        return;
    }
    failure.evidence = "unoptimised PTX is right and clean under the checkers; ";
    if (!suspect.image.ptx) {
        failure.evidence += "this profile leaves no PTX to tell cicc from ptxas";
    } else if (miss.passed() && suspect.engine.kind() == EngineKind::sass) {
        const std::string doubt = doubt_about_model(suspect, unoptimised_on_engine);
        if (doubt.empty()) failure.blame = Blame::ptxas;
        failure.evidence += doubt.empty()
                                ? "so is the cell's own; its simulated machine code is not"
                                : "so is the cell's own, but " + doubt;
    } else if (miss.passed() && !unoptimised_on_engine.passed()) {
        failure.evidence +=
            "so is the cell's own, but the GPU gets unoptimised machine code wrong too, so the GPU "
            "or its driver may be at fault";
    } else if (miss.passed() && suspect.engine.kind() == EngineKind::gpu) {
        failure.blame = Blame::ptxas;
        failure.evidence +=
            "so are its machine code and the cell's own PTX; the cell's machine code is not";
    } else if (passes == 0 && miss.verdict == Verdict::wrong_result) {
        failure.blame = Blame::cicc;
        failure.evidence += "the cell's own PTX is already wrong";
    } else if (passes > 0) {
        failure.evidence += "the cell's own PTX is right under some legal variations";
    } else {
        failure.evidence +=
            fmt::format("the cell's own PTX gives {}: {}", name_of(miss.verdict), miss.reason);
    }
} catch (const SetupError& error) {
    failure.evidence = fmt::format("the search for the stage failed: {}", error.what());
}

Failure Investigator::of_run(const Suspect& suspect) {
    const Trial& trial = suspect.trial;
    Words signature{std::string(name_of(trial.verdict)), suspect.source.name};
    if (!trial.cause.empty()) signature.push_back(trial.cause);
    Failure failure{.signature = join(signature, ":"),
                    .differences = trial.differences,
                    .exhibit = exhibits_.of(suspect.source, suspect.prepared, trial.images)};
    if (trial.verdict == Verdict::flaky) {
        failure.evidence = "a failure that comes and goes may be the hardware's";
        return failure;
    }
    Trial alone;
    if (compiler_.builds_alone()) {
        alone = try_alone(suspect);
        failure.confirmation = alone.passed()   ? Confirmation::batch_only
                               : alone.failed() ? Confirmation::confirmed
                                                : Confirmation::inconclusive;
    }
    if (failure.confirmation == Confirmation::inconclusive) {
        failure.evidence = "the case could not be built and run alone: " + alone.reason;
    } else if (trial.verdict == Verdict::timeout || trial.cause == "driver-crash") {
        failure.evidence = "a busy or broken machine can end a launch this way too";
    } else {
        assign_blame(suspect, failure);
    }
    return failure;
}

Failure Investigator::of_build(const Case& source, const Recipe& recipe,
                               const BuildFailure& failure, bool alone) {
    Failure found{.signature = failure.signature(),
                  .confirmation = Confirmation::batch_only,
                  .log = failure.log,
                  .exhibit = exhibits_.of(source)};
    if (alone) {
        const std::optional<BuildFailure> plain = build_plainly(compiler_, recipe, source).failure;
        if (plain) {
            found.confirmation =
                plain->kind == failure.kind ? Confirmation::confirmed : Confirmation::inconclusive;
        }
    }
    if (failure.kind == BuildFailure::Kind::crash) {
        found.blame = failure.stage;
        found.evidence = "a crash belongs to the stage that died";
    } else if (failure.kind == BuildFailure::Kind::rejected) {
        found.evidence = "a refusal is nvcc's fault only if another compiler accepts the code";
    } else {
        found.evidence = "a busy machine can make a build this slow too";
    }
    return found;
}

}  // namespace miscue
