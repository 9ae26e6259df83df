#include "runner/fuzz/rig.hpp"

#include <algorithm>
#include <tuple>

#include <fmt/core.h>

#include "base/support/error.hpp"
#include "runner/check/machine.hpp"
#include "runner/fuzz/opcodes.hpp"

namespace miscue::fuzz {
namespace {

/// As a count of instructions: over four hundred for each step that the oracle allows a program.
constexpr Seconds budget_of_a_simulation{1};

/// How far past the deadline a build may run.
constexpr Seconds grace_for_a_build{10};

Symptom symptom_of_build(const BuildFailure& failure) {
    if (failure.kind == BuildFailure::Kind::machine) throw SetupError(failure.reason());
    return {.verdict = failure.verdict(),
            .stage = failure.stage,
            .detail = failure.signature(),
            .reason = failure.reason(),
            .log = failure.log};
}

Symptom symptom_of_launch(Engine& engine, const Image& image, Arch arch, const Launch& launch,
                          const Expectation& expected) {
    Outcome outcome = engine.run(image, arch, launch);
    if (engine.kind() == EngineKind::sass) expose_unwritten_bits(outcome, expected.memory);
    Symptom symptom{.engine = engine.kind(), .detail = outcome.cause, .reason = outcome.message};
    switch (outcome.ending) {
        case Ending::unsupported: symptom.verdict = Verdict::unsupported; break;
        case Ending::timeout: symptom.verdict = Verdict::timeout; break;
        case Ending::fault: symptom.verdict = Verdict::runtime_fault; break;
        case Ending::finished:
            symptom.differences = differences(expected, outcome.memory);
            symptom.verdict = symptom.differences.empty() ? Verdict::pass : Verdict::wrong_result;
    }
    if (!symptom.differences.empty()) {
        const Difference& first = symptom.differences.front();
        symptom.reason =
            fmt::format("{} is {}, and should be {}", first.element, first.actual, first.expected);
    }
    return symptom;
}

}  // namespace

class Rig::Batch {
public:
    Batch(const Rig& rig, std::span<const Subject> subjects, const Column& column, Depth depth)
        : rig_(rig),
          subjects_(subjects),
          column_(column),
          depth_(depth),
          build_time_limit_(std::min(rig.build_time_limit_,
                                     Seconds(depth.deadline - Clock::now()) + grace_for_a_build)),
          compiler_({}, build_time_limit_),
          machine_({column.engine == EngineKind::gpu ? &rig.gpu_ : nullptr,
                    column.engine == EngineKind::sass && !depth.stops_at_ptx},
                   *column.recipe.toolkit, column.recipe.arch),
          simulator_(Checkers::none, budget_of_a_simulation) {
        trials_.symptoms.resize(subjects.size());
    }

    Trials run() {
        if (!subjects_.empty()) test_range(0, subjects_.size(), false);
        trials_.crashes_only_together =
            has_crashed_ && std::ranges::none_of(trials_.symptoms, [](const Symptom& symptom) {
                return symptom.failed_to_build() || symptom.verdict == Verdict::not_run;
            });
        Costs costs;
        compiler_.add_costs(costs);
        for (const auto& [step, seconds] : costs.compiler_cpu_seconds) {
            trials_.compiler_cpu_seconds += seconds;
        }
        return std::move(trials_);
    }

private:
    /// False if some program of the range does not build. A range that `must_fail` is split unseen.
    bool test_range(std::size_t first, std::size_t count, bool must_fail) {
        if (Clock::now() > depth_.deadline) return false;
        if (!must_fail || count == 1) {
            const std::optional<BuildFailure> failure = build_and_run(first, count);
            if (!failure) return true;
            const Symptom symptom = symptom_of_build(*failure);
            if (symptom.verdict == Verdict::timeout && build_time_limit_ < rig_.build_time_limit_)
                return false;
            has_crashed_ = has_crashed_ || symptom.verdict == Verdict::compiler_crash;
            if (count == 1) {
                trials_.symptoms[first] = symptom;
                return false;
            }
        }
        const std::size_t half = count / 2;
        const bool first_half_builds = test_range(first, half, false);
        if (!first_half_builds && depth_.stops_at_first_costly_symptom) return false;
        return test_range(first + half, count - half, first_half_builds) && first_half_builds;
    }

    std::optional<BuildFailure> build_and_run(std::size_t first, std::size_t count) {
        const Recipe& recipe = column_.recipe;
        std::vector<Program> programs;
        for (const Subject& subject : subjects_.subspan(first, count)) {
            programs.push_back(subject.program);
        }
        const std::string source = batch_source(programs);
        if (count == subjects_.size()) trials_.lines = std::ranges::count(source, '\n');

        ++trials_.builds;
        const StepResult front = compiler_.run(recipe.front, source);
        if (front.failure) return front.failure;
        StepResult back;
        if (!depth_.stops_at_ptx) back = compiler_.run(recipe.back, *front.output);
        if (back.failure) return back.failure;

        const Image image(back.output, recipe.leaves_ptx() ? front.output : nullptr);
        if (const auto* sass = dynamic_cast<const SassEngine*>(machine_.engine())) {
            const Clock::time_point began = Clock::now();
            std::ignore = sass->load(image);
            trials_.in_disassembler += Clock::now() - began;
        }
        for (std::size_t i = 0; i < count && Clock::now() < depth_.deadline; ++i) {
            Symptom& symptom = trials_.symptoms[first + i];
            symptom = execute(image, kernel_name(i), subjects_[first + i]);
            if (symptom.failed() && image.ptx)
                symptom.opcodes = telling_opcodes(*image.ptx, kernel_name(i));
            if (symptom.is_costly() && depth_.stops_at_first_costly_symptom) break;
        }
        return std::nullopt;
    }

    Symptom execute(const Image& image, const std::string& kernel, const Subject& subject) {
        if (column_.engine == EngineKind::none) return {.reason = column_.obstacle};
        Launch launch = subject.expected.launch;
        launch.kernel = kernel;
        const auto on = [&](Engine& engine) {
            return symptom_of_launch(engine, image, column_.recipe.arch, launch, subject.expected);
        };
        // `not-run` would have the reducer offer the program again, without end.
        Symptom simulated = image.ptx ? on(simulator_) : Symptom{.verdict = Verdict::unsupported};
        if (simulated.failed()) simulated.stage = Blame::cicc;
        if (simulated.failed() || !image.cubin || machine_.engine() == nullptr) return simulated;
        Symptom real = on(*machine_.engine());
        if (real.verdict == Verdict::unsupported && simulated.verdict == Verdict::pass)
            return simulated;
        if (real.failed() && simulated.verdict == Verdict::pass) real.stage = Blame::ptxas;
        return real;
    }

    const Rig& rig_;
    std::span<const Subject> subjects_;
    const Column& column_;
    Depth depth_;
    Seconds build_time_limit_;
    Compiler compiler_;
    Machine machine_;
    PtxEngine simulator_;
    Trials trials_;
    bool has_crashed_ = false;
};

Trials Rig::test(std::span<const Subject> subjects, const Column& column, Depth depth) const {
    return Batch(*this, subjects, column, depth).run();
}

}  // namespace miscue::fuzz
