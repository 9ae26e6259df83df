#include "runner/crosscheck/prediction.hpp"

#include <algorithm>

namespace miscue::crosscheck {

void note_movement(Prediction& prediction, const Outcome& other, const char* freedom) {
    const Outcome& first = prediction.simulation.outcome;
    const auto name_freedom = [&] {
        if (prediction.freedom.empty()) prediction.freedom = freedom;
    };
    const bool finished = first.ending == Ending::finished;
    if (other.ending != first.ending ||
        (finished &&
         (other.printed != first.printed || other.memory.symbols != first.memory.symbols))) {
        prediction.ending_moved = true;
        name_freedom();
        return;
    }
    for (std::size_t i = 0; finished && i < first.memory.allocations.size(); ++i) {
        const Bytes& before = first.memory.allocations[i].bytes;
        const Bytes& after = other.memory.allocations[i].bytes;
        if (before == after) continue;
        name_freedom();
        prediction.moved.resize(first.memory.allocations.size());
        Bytes& moved = prediction.moved[i];
        moved.resize(before.size());
        // The rest of a value that moved may have stayed by chance.
        constexpr std::size_t widest_value = 8;
        for (std::size_t at = 0; at < before.size(); at += widest_value) {
            const std::size_t size = std::min(widest_value, before.size() - at);
            if (std::equal(&before[at], &before[at] + size, &after[at])) continue;
            std::fill_n(&moved[at], size, 0xFF);
        }
    }
}

namespace {

Prediction predict_with(const SassEngine& engine, simulator::sass::Setup setup, const Image& image,
                        const Launch& launch, bool trusts_model) {
    setup.lists_forms = true;
    Prediction prediction{engine.simulate(image, launch, setup)};
    const Outcome& outcome = prediction.simulation.outcome;
    if (trusts_model && outcome.ending == Ending::unsupported) {
        setup.trusts_model = true;
        prediction.simulation = engine.simulate(image, launch, setup);
        prediction.needed_trust = outcome.ending != Ending::unsupported;
    }
    // Each run of a hang costs the whole budget.
    if (outcome.ending == Ending::unsupported || outcome.ending == Ending::timeout) {
        return prediction;
    }

    setup.lists_forms = false;
    setup.options.check = false;
    using Approximation = simulator::Variation::Approximation;
    const auto vary = [&](Approximation approximation, std::uint64_t seed, const char* freedom) {
        setup.options.variation.approximation = approximation;
        setup.options.schedule_seed = seed;
        note_movement(prediction, engine.simulate(image, launch, setup).outcome, freedom);
    };
    const simulator::Freedoms freedoms = prediction.simulation.freedoms;
    if (freedoms.approximation) {
        vary(Approximation::low, 0, "approximation");
        vary(Approximation::high, 0, "approximation");
    }
    if (freedoms.order || freedoms.clock) {
        for (const std::uint64_t seed : {1, 2}) {
            vary(Approximation::nearest, seed,
                 freedoms.clock ? "the clock" : "the order of threads");
        }
    }
    return prediction;
}

}  // namespace

Prediction predict(const SassEngine& engine, const Image& image, const Launch& launch,
                   bool trusts_model) {
    return predict_with(engine, engine.setup(), image, launch, trusts_model);
}

void reconsider(Prediction& prediction, const SassEngine& engine, const Image& image,
                const Subject& subject, const Outcome& on_gpu, bool trusts_model) {
    if (on_gpu.ending != Ending::finished) return;
    simulator::sass::Setup setup = engine.setup();
    const Outcome& own = prediction.simulation.outcome;
    if (own.ending == Ending::timeout) {
        constexpr std::uint64_t patience = 10;
        setup.options.instruction_budget *= patience;
        prediction = predict_with(engine, setup, image, subject.launch, trusts_model);
    }
    // Only wrong code leaks these, and a GPU that is right shows that the code is not wrong.
    if (own.ending != Ending::finished || is_as_promised(subject, on_gpu)) return;
    setup.trusts_model = prediction.needed_trust;
    setup.options.check = false;
    setup.moves_leftovers = true;
    note_movement(prediction, engine.simulate(image, subject.launch, setup).outcome,
                  "the stack's address or unwritten shared memory");
}

}  // namespace miscue::crosscheck
