#include "runner/fuzz/study.hpp"

#include "runner/check/machine.hpp"
#include "runner/fuzz/shrink.hpp"

namespace miscue::fuzz {
namespace {

/// Wrong code from cicc needs no ptxas, nor does a crash before it.
Depth depth_for(const Symptom& symptom) {
    return {.stops_at_ptx = symptom.stage == Blame::cicc || symptom.stage == Blame::front_end,
            .stops_at_first_costly_symptom = symptom.is_costly()};
}

/// A pass on PTX says nothing about machine code, and a column that fails otherwise hides what it
/// would have said.
std::optional<bool> shows_in(const Symptom& there, const Symptom& own) {
    if (there.is_like(own)) return true;
    if (there.failed()) return std::nullopt;
    if (own.failed_to_build()) return false;
    const bool is_deep_enough = own.stage == Blame::cicc || there.engine >= EngineKind::sass;
    return there.verdict == Verdict::pass && is_deep_enough ? std::optional(false) : std::nullopt;
}

/// A specimen belongs where it can be upheld, and then where it needs no flags.
std::pair<bool, bool> merit_of(const Column& column, const Symptom& symptom) {
    return {!is_unchecked_model(symptom.engine, column.recipe.arch),
            column.recipe.profile.name == "default"};
}

}  // namespace

Study study(const Lead& lead, const Rig& rig, const Columns& columns, Clock::time_point deadline) {
    const Column* column = columns.find(lead.column);
    Depth depth = depth_for(lead.symptom);
    depth.deadline = deadline;
    const Tester test = [&](std::span<const Subject> subjects) {
        return rig.test(subjects, *column, depth).symptoms;
    };
    const Program program = generate(lead.request);
    const std::optional<Shrunk> shrunk =
        shrink({{program, expect(program).value()}, lead.symptom}, test, deadline);
    if (!shrunk || Clock::now() > deadline) return {.ending = Study::Ending::out_of_time};

    // The reduction is worth a little more time, but a hang in every column is not.
    constexpr std::chrono::seconds grace(20);
    depth.deadline = deadline + grace;
    const auto alone = [&](const Column& where) {
        return rig.test({&shrunk->subject, 1}, where, depth);
    };
    Trials trial = alone(*column);
    if (trial.symptoms[0].verdict == Verdict::not_run)
        return {.ending = Study::Ending::out_of_time};
    if (!trial.symptoms[0].is_like(lead.symptom)) {
        return {.ending = Study::Ending::fails_only_in_its_batch};
    }
    Specimen specimen{.seed = lead.request.seed,
                      .shows = {{lead.column, true}},
                      .source = standalone_source(shrunk->subject.program),
                      .complexity = complexity_of(shrunk->subject.program)};
    const auto look_around = [&](const Column& centre) {
        for (const Column* other : columns.around(centre)) {
            const bool runs_machine_code = other->engine >= EngineKind::sass &&
                                           !is_unchecked_model(other->engine, other->recipe.arch);
            const bool can_tell = depth.stops_at_ptx
                                      ? !other->recipe.differs_only_after_ptx()
                                      : lead.symptom.failed_to_build() || runs_machine_code;
            if (!can_tell || specimen.shows.contains(name_of(*other))) continue;
            Trials there = alone(*other);
            if (there.symptoms[0].verdict == Verdict::not_run && Clock::now() > depth.deadline)
                return;
            const std::optional<bool> shows = shows_in(there.symptoms[0], lead.symptom);
            if (shows) specimen.shows[name_of(*other)] = *shows;
            if (shows == true && merit_of(*other, lead.symptom) > merit_of(*column, lead.symptom)) {
                column = other;
                trial = std::move(there);
            }
        }
    };
    look_around(*column);
    if (name_of(*column) != lead.column) look_around(*column);

    specimen.column = name_of(*column);
    specimen.symptom = trial.symptoms[0];
    for (const auto& [feature, count] : features_of(shrunk->subject.program)) {
        specimen.features.insert(feature);
    }
    return {.specimen = std::move(specimen)};
}

}  // namespace miscue::fuzz
