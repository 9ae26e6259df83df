#include "runner/check/accusation.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "runner/check/doubts.hpp"
#include "runner/check/excerpt.hpp"
#include "runner/check/run_answer.hpp"
#include "simulator/core/stop.hpp"

namespace miscue {
namespace {

bool has_run(const Outcome& outcome) {
    return outcome.ending == Ending::finished || outcome.ending == Ending::fault;
}

/// A simulator stops at a read that a GPU would let pass, and whose value may be dropped.
bool may_be_speculation(const Outcome& outcome) {
    return outcome.cause == simulator::cause::out_of_bounds && contains(outcome.message, " reads ");
}

/// What all accusations say: the place, the values, and what each engine gave.
class Charge {
public:
    Charge(const LaunchTrial& trial, const Mismatch& mismatch, const Outcome& expected,
           const Outcome& actual)
        : seen(trial.observe(trial.engines.unoptimised(), mismatch)),
          trial_(trial),
          mismatch_(mismatch),
          expected_(expected),
          actual_(actual) {}

    void cite(std::string_view engine, const Outcome& outcome) {
        const Outcome& opposite = outcome.printed == expected_.printed ? actual_ : expected_;
        values_.push_back(fmt::format("{}: {}", engine,
                                      has_run(outcome) || &outcome == &actual_
                                          ? value_at(mismatch_, trial_.buffers, outcome, opposite)
                                          : "not run, since " + outcome.message));
    }

    [[nodiscard]] Checked with(Answer answer) const {
        const SourcePlace named = answer.location.place;
        answer.location = seen.last_write
                              ? trial_.locate(seen.last_write->places, seen.last_write->thread)
                              : trial_.locate(actual_.places, actual_.thread);
        if (!named.file.empty()) answer.location.place = named;
        if (answer.location.place.file.empty()) {
            answer.location.place = users_place(
                trial_.engines.builder(), {seen.executed_lines.begin(), seen.executed_lines.end()});
        }
        answer.differences = differences_of(mismatch_, trial_.buffers, expected_, actual_);
        answer.evidence.insert(answer.evidence.begin(), values_.begin(), values_.end());
        if (mismatch_.count > answer.differences.size())
            answer.evidence.push_back(fmt::format("{} values differ in all", mismatch_.count));
        Checked checked{std::move(answer)};
        if (checked.answer.blame != Blame::undecided) {
            checked.wrong_launch = {trial_.module, trial_.launch, expected_, actual_,
                                    trial_.buffers.types()};
        }
        return checked;
    }

    [[nodiscard]] Checked with(const Suspect& suspect) const {
        Answer answer = undecided(
            suspect.cause, "the results differ, but the source may be at fault: " + suspect.reason,
            suspect.next_step);
        answer.location.place = suspect.place;
        return with(answer);
    }

    const simulator::Observations seen;

private:
    const LaunchTrial& trial_;
    const Mismatch& mismatch_;
    const Outcome& expected_;
    const Outcome& actual_;
    Words values_;
};

void seek_workaround(Answer& answer, const IsCuredBy& is_cured_by, const CheckOptions& options) {
    // Mildest first.
    const std::vector<Words> for_ptxas{{"-Xptxas", "-O2"}, {"-Xptxas", "-O1"}, {"-Xptxas", "-O0"}};
    const std::vector<Words> for_cicc{{"-Xcicc", "-O2"}, {"-Xcicc", "-O1"}, {"-Xcicc", "-O0"}};
    if (!options.seeks_workaround) return;
    if (options.on_progress) options.on_progress("looking for a flag that avoids the fault");
    std::vector<Words> candidates = answer.blame == Blame::ptxas ? for_ptxas : for_cicc;
    const auto cure = std::ranges::find_if(
        candidates, [&](const Words& flags) { return is_cured_by({.extra_flags = flags}); });
    if (cure != candidates.end()) {
        answer.workaround = *cure;
    } else if (is_cured_by({.debug = true})) {
        answer.workaround = {"-G"};
    }
}

Answer conviction(const LaunchTrial& trial, Blame stage, const Mismatch& mismatch,
                  const Outcome& actual) {
    const std::string summary = stage == Blame::cicc
                                    ? "the optimised PTX of `{}` departs from its source"
                                    : "the machine code of `{}` departs from its own PTX";
    const std::string said = fmt::format(fmt::runtime(summary), trial.kernel());
    if (!trial.engines.builder().device_code({}).modules.at(trial.module).ptx_is_final) {
        return undecided(
            "unsupported",
            said + ", but link-time optimisation leaves no PTX that would show the stage",
            "check it again without `-dlto`");
    }
    Answer answer = fault_of_compiler(stage, said);
    if (mismatch.in_ending)
        answer.verdict =
            actual.ending == Ending::timeout ? Verdict::timeout : Verdict::runtime_fault;
    return answer;
}

/// Why a departure of simulated machine code may not be one on a GPU.
std::optional<Answer> doubt_of_simulation(const LaunchTrial& trial, const Outcome& actual,
                                          bool has_control) {
    const Arch arch = trial.engines.builder().arch();
    if (is_unchecked_model(EngineKind::sass, arch)) {
        return undecided(
            "unchecked-arch",
            fmt::format(
                "the simulated machine code of `{}` departs from its own PTX, but the model "
                "of {} is not checked against hardware",
                trial.kernel(), arch.name()),
            "check the program on such a GPU, or for sm_90");
    }
    if (!has_control) {
        return undecided("engines-disagree",
                         "the simulated machine code departs from the PTX, and no other build of "
                         "it was seen to be right",
                         "check the program on a GPU; miscue's simulator may be at fault");
    }
    if (may_be_speculation(actual)) {
        return undecided("engines-disagree",
                         "only the machine code reads out of bounds, which a compiler may do if it "
                         "drops the value",
                         "check the program on a GPU");
    }
    return std::nullopt;
}

}  // namespace

Checked accuse_cicc(const LaunchTrial& trial, const PtxMismatch& found,
                    const std::optional<Outcome>& machine, const CheckOptions& options) {
    const auto& [mask, mismatch, reference, source, as_built] = found;
    const Outcome& expected = reference.outcome;
    Charge charge(trial, mismatch, expected, as_built);
    charge.cite("source", source.outcome);
    charge.cite("unoptimised ptx", expected);
    charge.cite("ptx", as_built);
    const EngineKind engine = trial.engines.machine();
    if (machine) charge.cite(name_of(engine), *machine);
    const bool machine_ran = machine && has_run(*machine);
    const bool machine_is_right = machine_ran && mask.agrees_at(mismatch, expected, *machine);

    const IsCuredBy is_cured_by = [&](const Variant& variant) {
        const Outcome outcome = trial.simulate(variant).outcome;
        return has_run(outcome) && found.mask.agrees_at(found.mismatch, expected, outcome);
    };
    if (const auto suspect = common_suspect(trial, charge.seen, reference, is_cured_by))
        return charge.with(*suspect);
    if (!has_run(source.outcome)) {
        if (const auto suspect = uncleared_suspect(trial, charge.seen, source.outcome, mismatch))
            return charge.with(*suspect);
    } else if (!mask.agrees_at(mismatch, expected, source.outcome)) {
        return charge.with(undecided(
            "engines-disagree",
            "the two builds differ, and the source engine does not side with `-G`",
            "look for behaviour that C++ leaves unspecified, such as the order of evaluation"));
    }
    const bool fails_on_gpu = trial.engines.has_gpu() && machine_ran && !machine_is_right;
    if (may_be_speculation(as_built) && !fails_on_gpu) {
        return charge.with(
            undecided("engines-disagree",
                      "only the optimised PTX reads out of bounds, which a compiler may do if it "
                      "drops the value",
                      "compare the program's results under `-G` and as built, on a GPU"));
    }
    if (machine_is_right) {
        return charge.with(undecided(
            "engines-disagree",
            fmt::format(
                "the optimised PTX is wrong in the simulator, but its machine code is right {}",
                trial.engines.has_gpu() ? "on the GPU" : "there"),
            "report this to miscue: its simulator may be at fault"));
    }

    Answer answer = conviction(trial, Blame::cicc, mismatch, as_built);
    if (!has_run(source.outcome))
        answer.evidence.emplace_back(
            "unoptimised PTX alone is the reference, and it shows no doubtful operation");
    seek_workaround(answer, is_cured_by, options);
    answer.excerpt = ptx_excerpt(trial, mismatch);
    return charge.with(answer);
}

Checked doubt_both_builds(const LaunchTrial& trial, const PtxMismatch& found) {
    Charge charge(trial, found.mismatch, found.source.outcome, found.as_built);
    charge.cite("source", found.source.outcome);
    charge.cite("unoptimised ptx", found.reference.outcome);
    charge.cite("ptx", found.as_built);
    if (const auto suspect = common_suspect(trial, charge.seen, found.reference,
                                            [](const Variant&) { return false; })) {
        Checked checked = charge.with(*suspect);
        checked.answer.differences.clear();  // Neither side has a claim to be the expected one.
        return checked;
    }
    return charge.with(
        undecided("engines-disagree",
                  "both of nvcc's builds agree, but the source engine gives something else",
                  "look for behaviour that C++ leaves unspecified, such as the order of "
                  "evaluation; else nvcc is wrong under `-G` too, or miscue is"));
}

std::optional<Checked> accuse_ptxas(const LaunchTrial& trial, Mask& mask,
                                    const Simulation& reference, const SourceRun& source,
                                    const Simulation& ptx, const Outcome& actual,
                                    const CheckOptions& options, Coverage& coverage) {
    const Outcome& expected = ptx.outcome;
    const simulator::Freedoms& free = ptx.freedoms;
    const bool on_gpu = trial.engines.has_gpu();
    const auto run = [&](const Variant& variant) { return trial.on_machine(variant, ptx); };
    const auto count_as_legal = [&] {
        mask.hide_moves(expected, actual, Mask::Spread::element);
        return std::nullopt;
    };
    const auto leave_open = [&](const Outcome& control) {
        coverage.add_gap(
            "whether rounding alone sets its machine code apart from its PTX: " + control.message,
            trial.kernel());
        coverage.settled_for_ptx = true;
        return std::nullopt;
    };
    const Outcome again = on_gpu ? run({}) : actual;
    if (on_gpu && (free.order || free.clock)) {
        mask.hide_moves(actual, again, Mask::Spread::buffer);
        mask.hide_moves(actual, run({}), Mask::Spread::buffer);
    }
    simulator::Options checked = trial.options_for({});
    checked.check = true;
    mask.hide_undefined(trial.simulate({}, checked).outcome);
    const Mismatch mismatch = mask.compare(expected, actual);
    if (!mismatch) return std::nullopt;
    if (free.contraction || free.approximation) {
        const Simulation strict_ptx = trial.simulate({.strict_floats = true});
        const Outcome strict = trial.on_machine({.strict_floats = true}, strict_ptx);
        const auto matches = [&](const Outcome& other) {
            return has_run(strict) && has_run(other) && mask.agrees_at(mismatch, other, strict);
        };
        if (matches(strict_ptx.outcome)) return count_as_legal();
        if (!on_gpu && strict.ending == Ending::unsupported) return leave_open(strict);
        // Only machine code has the real approximations, which a kernel may magnify at will.
        if (free.approximation) {
            const Outcome plain = run({.strict_floats = true, .extra_flags = {"-Xptxas", "-O0"}});
            if (matches(plain)) return count_as_legal();
            if (!on_gpu && plain.ending == Ending::unsupported) return leave_open(plain);
        }
    }

    const IsCuredBy is_cured_by = [&](const Variant& variant) {
        const Outcome outcome = run(variant);
        return has_run(outcome) && mask.agrees_at(mismatch, expected, outcome);
    };
    // Some other machine code must bear the simulator out.
    const bool plain_code_is_right = is_cured_by({.extra_flags = {"-Xptxas", "-O0"}});
    const bool has_control = plain_code_is_right || is_cured_by(trial.engines.unoptimised());

    Charge charge(trial, mismatch, expected, actual);
    charge.cite("source", source.outcome);
    charge.cite("unoptimised ptx", reference.outcome);
    charge.cite("ptx", expected);
    charge.cite(name_of(trial.engines.machine()), actual);
    if (const auto suspect = common_suspect(trial, charge.seen, reference, is_cured_by))
        return charge.with(*suspect);
    if (!on_gpu) {
        if (const auto doubt = doubt_of_simulation(trial, actual, has_control))
            return charge.with(*doubt);
    } else if (!has_run(reference.outcome)) {
        return charge.with(undecided(
            "too-heavy",
            "the GPU departs from the PTX, but the launch is too heavy to rule out a race",
            "check the program on a smaller input"));
    } else if (!has_control) {
        return charge.with(undecided(
            "engines-disagree", "the GPU departs from the simulator in every build, `-G` included",
            "look for a limit of the GPU, such as its stack size; else miscue's simulator may be "
            "at fault"));
    } else if (mask.agrees_at(mismatch, expected, again) && is_cured_by({}) && is_cured_by({})) {
        return charge.with(undecided("flaky",
                                     "the GPU was wrong once in four runs of the same launch",
                                     "look for a race, and test the hardware"));
    }
    Answer answer = conviction(trial, Blame::ptxas, mismatch, actual);
    if (actual.ending == Ending::finished && !actual.message.empty())
        answer.evidence.push_back(for_people(actual.message));
    answer.evidence.push_back(fmt::format(
        "{} is right with `{}`",
        on_gpu ? "the same GPU" : "the machine code was simulated, and the same simulator",
        plain_code_is_right ? "-Xptxas -O0" : "-G"));
    seek_workaround(answer, is_cured_by, options);
    answer.excerpt = sass_excerpt(trial, mismatch, charge.with(answer).answer.location.place);
    return charge.with(answer);
}

}  // namespace miscue
