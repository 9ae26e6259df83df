#include "runner/fuzz/study.hpp"

#include "runner/fuzz/shrink.hpp"

namespace miscue::fuzz {
namespace {

/// Wrong code from cicc needs no ptxas, nor does a crash before it.
Depth depth_for(const Symptom& symptom) {
    return {.stops_at_ptx = symptom.stage == Blame::cicc || symptom.stage == Blame::front_end,
            .stops_at_first_costly_symptom = symptom.is_costly()};
}

/// A column without a GPU says nothing about machine code, and one that fails otherwise hides
/// what it would have said.
std::optional<bool> shows_in(const Column& column, const Symptom& there, const Symptom& own) {
    if (there.is_like(own)) return true;
    if (there.failed()) return std::nullopt;
    if (own.failed_to_build()) return false;
    const bool is_deep_enough = own.stage == Blame::cicc || column.engine == EngineKind::gpu;
    return there.verdict == Verdict::pass && is_deep_enough ? std::optional(false) : std::nullopt;
}

}  // namespace

Study study(const Lead& lead, const Rig& rig, const Columns& columns, Clock::time_point deadline) {
    const Column* column = columns.find(lead.column);
    const Depth depth = depth_for(lead.symptom);
    const Tester test = [&](std::span<const Subject> subjects) {
        Depth in_time = depth;
        in_time.deadline = deadline;
        return rig.test(subjects, *column, in_time).symptoms;
    };
    const Program program = generate(lead.request);
    const std::optional<Shrunk> shrunk =
        shrink({{program, expect(program).value()}, lead.symptom}, test, deadline);
    if (!shrunk || Clock::now() > deadline) return {.ending = Study::Ending::out_of_time};

    const auto alone = [&](const Column& where) {
        return rig.test({&shrunk->subject, 1}, where, depth);
    };
    Trials trial = alone(*column);
    if (!trial.symptoms[0].is_like(lead.symptom)) {
        return {.ending = Study::Ending::fails_only_in_its_batch};
    }
    Specimen specimen{.seed = lead.request.seed,
                      .shows = {{lead.column, true}},
                      .source = standalone_source(shrunk->subject.program),
                      .complexity = complexity_of(shrunk->subject.program)};
    const auto look_around = [&](const Column& centre) {
        for (const Column* other : columns.around(centre)) {
            const bool can_tell = depth.stops_at_ptx ? !other->recipe.differs_only_after_ptx()
                                                     : lead.symptom.failed_to_build() ||
                                                           other->engine == EngineKind::gpu;
            if (!can_tell || specimen.shows.contains(name_of(*other))) continue;
            Trials there = alone(*other);
            const std::optional<bool> shows = shows_in(*other, there.symptoms[0], lead.symptom);
            if (shows) specimen.shows[name_of(*other)] = *shows;
            if (shows == true && other->recipe.profile.name == "default" &&
                column->recipe.profile.name != "default") {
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
