#include "runner/crosscheck/crosscheck.hpp"

#include <algorithm>
#include <set>

#include "base/support/error.hpp"
#include "base/support/memo.hpp"
#include "runner/build/unit.hpp"
#include "runner/engine/cubin.hpp"

namespace miscue::crosscheck {
namespace {

constexpr std::size_t cores = 0;
constexpr std::size_t gpus = 1;

// Work that is under way goes before new work, which bounds memory.
constexpr double priority_of_examples = 3;
constexpr double priority_of_cubins = 2;
constexpr double priority_of_cases = 1;
constexpr double priority_of_programs = 0;
constexpr std::size_t most_units_waiting = 64;

/// Starting nvcc and nvdisasm costs as much as twenty programs.
constexpr std::uint64_t largest_batch_of_programs = 256;
constexpr std::uint64_t smallest_batch_of_programs = 64;

constexpr Seconds time_between_reports(5);

bool fits(const Batch& batch, const Target& target) {
    return target.recipe->arch.number >= batch.cases.front()->min_arch;
}

/// One launch that cannot be run must not end the others.
template <typename Action>
void noting_errors(std::optional<Match>& match, const Action& action) try {
    action();
} catch (const Interrupted&) {
    throw;
} catch (const std::exception& error) {
    match = {.kind = Match::Kind::not_run, .reason = error.what(), .is_setup_error = true};
}

}  // namespace

struct Crosscheck::SharedBatch {
    explicit SharedBatch(const BatchSelection& selection) : selection(selection) {}

    const BatchSelection& selection;
    Memo<reference::FloatMode, Subjects> subjects;
    Memo<std::string, const Target*> first_with_cubin;
};

struct Crosscheck::Entry {
    std::shared_ptr<const Subject> subject;
    Prediction prediction;
    std::optional<Outcome> on_gpu;
    std::optional<Match> match;
};

/// One cubin and its launches.
struct Crosscheck::Unit {
    const Target& target;
    Compiler& compiler;
    std::shared_ptr<const Image> image;  ///< Null if the build failed.
    SassEngine engine;
    std::vector<Entry> entries;

    [[nodiscard]] Origin origin_of(const Entry& entry) const {
        const Recipe& recipe = *target.recipe;
        return {entry.subject->name, recipe.toolkit->name, recipe.profile.name, recipe.arch.name()};
    }

    void add(const Subjects& subjects, const UnitBuild& build) {
        image = build.image;
        for (const auto& subject : subjects) {
            entries.push_back({subject});
            if (!build.failure) continue;
            entries.back().match = {
                .kind = Match::Kind::not_run,
                .reason = "its batch does not build: " + build.failure->reason(),
                .is_setup_error = build.failure->kind == BuildFailure::Kind::machine};
        }
    }
};

std::size_t Work::cell_count() const {
    std::size_t count = programs;
    for (const BatchSelection& selection : batches) {
        for (const Target& target : targets) {
            if (fits(*selection.batch, target)) count += selection.cases.size();
        }
    }
    return count;
}

Crosscheck::Crosscheck(const Work& work, Options options, Compiler& compiler, gpu::GpuEngine* gpu)
    : work_(work),
      options_(std::move(options)),
      compiler_(compiler),
      uncached_({}, options_.build_time_limit),
      gpu_(gpu),
      examples_(options_.out),
      tally_(options_.witness, options_.trusts_model, work.cell_count()),
      pool_({options_.jobs, 1}) {}

void Crosscheck::run() {
    write_report();
    // As a task, so that a failure here stops the pool like any other.
    pool_.add(cores, 0, [this] {
        for (const BatchSelection& selection : work_.batches) start_batch(selection);
        // Batches shrink towards the end, so that the cores finish together.
        std::size_t turn = 0;
        for (std::uint64_t first = 0; first < work_.programs; ++turn) {
            const std::uint64_t left = work_.programs - first;
            const std::uint64_t count = std::min(
                left, std::clamp(left / 16, smallest_batch_of_programs, largest_batch_of_programs));
            const Target& target = work_.turns[turn % work_.turns.size()];
            pool_.add(cores, priority_of_programs,
                      [=, this, &target] { build_programs(first, count, target); });
            first += count;
        }
    });
    try {
        pool_.wait();
    } catch (const Interrupted&) {
        write_report();
        return;
    }
    write_report();
}

void Crosscheck::start_batch(const BatchSelection& selection) {
    std::vector<std::vector<const Target*>> groups;
    for (const Target& target : work_.targets) {
        if (!fits(*selection.batch, target)) continue;
        const auto group = std::ranges::find_if(groups, [&](const auto& sharers) {
            return sharers.front()->recipe->front == target.recipe->front;
        });
        (group == groups.end() ? groups.emplace_back() : *group).push_back(&target);
    }
    const auto batch = std::make_shared<SharedBatch>(selection);
    for (const std::vector<const Target*>& sharers : groups) {
        pool_.add(cores, priority_of_cases, [this, batch, sharers] {
            const StepResult front = compiler_.run(sharers.front()->recipe->front,
                                                   joined_source(batch->selection.batch->cases));
            for (const Target* target : sharers) {
                pool_.add(cores, priority_of_cubins,
                          [=, this] { build_cases(*batch, *target, front); });
            }
        });
    }
}

void Crosscheck::build_cases(SharedBatch& batch, const Target& target, const StepResult& front) {
    const Recipe& recipe = *target.recipe;
    const BatchSelection& selection = batch.selection;
    const UnitBuild build = finish_unit(compiler_, recipe, selection.batch->cases, front);
    if (build.image) {
        const std::string cubin =
            recipe.toolkit->name + digest_without_options(*build.image->cubin);
        if (batch.first_with_cubin.get(cubin, [&] { return &target; }) != &target) {
            const std::lock_guard lock(mutex_);
            tally_.add_repeats(selection.cases.size());
            return;
        }
    }
    const Subjects& subjects = batch.subjects.get(recipe.float_mode, [&] {
        Subjects made;
        for (const Case* source : selection.cases) {
            made.push_back(std::make_shared<Subject>(subject_of(*source, recipe.float_mode)));
        }
        return made;
    });
    const auto unit = std::make_shared<Unit>(
        Unit{target,
             compiler_,
             {},
             SassEngine(target.nvdisasm, options_.launch_time_limit, options_.cache_folder)});
    unit->add(subjects, build);
    simulate(unit);
}

void Crosscheck::build_programs(std::uint64_t first, std::uint64_t count, const Target& target) {
    const Recipe& recipe = *target.recipe;
    std::vector<fuzz::Program> programs;
    Subjects subjects;
    for (std::uint64_t i = 0; i < count; ++i) {
        throw_if_interrupted();
        const std::uint64_t seed = work_.first_seed + first + i;
        programs.push_back(fuzz::generate({.seed = seed, .arch = recipe.arch.number}));
        subjects.push_back(std::make_shared<Subject>(subject_of(programs.back(), seed, i)));
    }
    const StepResult front = uncached_.run(recipe.front, fuzz::batch_source(programs));
    const auto unit = std::make_shared<Unit>(
        Unit{target, uncached_, {}, SassEngine(target.nvdisasm, options_.launch_time_limit)});
    unit->add(subjects, finish_unit(uncached_, recipe, {}, front));
    simulate(unit);
}

void Crosscheck::simulate(const std::shared_ptr<Unit>& unit) {
    // An nvdisasm that does not work ends the crosscheck.
    if (unit->image) std::ignore = unit->engine.load(*unit->image);
    for (Entry& entry : unit->entries) predict_entry(*unit, entry);
    if (unit->image) unit->image = std::make_shared<const Image>(unit->image->cubin, nullptr);
    if (gpu_ == nullptr) {
        conclude(unit);
        return;
    }
    pool_.wait_for_room(gpus, most_units_waiting);
    pool_.add(gpus, 0, [this, unit] {
        for (Entry& entry : unit->entries) {
            // The launches that are unsupported get the GPU's answer only if they are kept.
            const bool is_simulated =
                entry.prediction.simulation.outcome.ending != Ending::unsupported;
            if (!entry.match && is_simulated) observe_entry(*unit, entry);
        }
        pool_.add(cores, priority_of_examples, [this, unit] { conclude(unit); });
    });
}

void Crosscheck::predict_entry(const Unit& unit, Entry& entry) const {
    if (entry.match) return;
    noting_errors(entry.match, [&] {
        entry.prediction =
            predict(unit.engine, *unit.image, entry.subject->launch, options_.trusts_model);
    });
}

void Crosscheck::observe_entry(const Unit& unit, Entry& entry) const {
    noting_errors(entry.match, [&] {
        const Arch arch = unit.target.recipe->arch;
        const Launch& launch = entry.subject->launch;
        const Outcome& first = entry.on_gpu.emplace(gpu_->run(*unit.image, arch, launch));
        Match& found = entry.match.emplace(match(*entry.subject, entry.prediction, &first));
        // A GPU that does what the source says has no race to excuse the model.
        if (found.kind != Match::Kind::disagree || !found.is_miscompiled ||
            first.ending == Ending::timeout) {
            return;
        }
        if (is_same_outcome(first, gpu_->run(*unit.image, arch, launch)) &&
            is_same_outcome(first, gpu_->run_afresh(*unit.image, arch, launch))) {
            return;
        }
        found.kind = Match::Kind::not_comparable;
        found.reason = "the GPU's own result varies";
    });
}

void Crosscheck::reconsider_entry(const Unit& unit, Entry& entry) const try {
    if (!entry.on_gpu || entry.match->kind != Match::Kind::disagree) return;
    noting_errors(entry.match, [&] {
        reconsider(entry.prediction, unit.engine, *unit.image, *entry.subject, *entry.on_gpu,
                   options_.trusts_model);
        entry.match = match(*entry.subject, entry.prediction, &*entry.on_gpu);
    });
} catch (const Interrupted&) {
    return;  // The disagreement stands, and must be recorded.
}

void Crosscheck::conclude(const std::shared_ptr<Unit>& unit) {
    for (Entry& entry : unit->entries) {
        if (!entry.match) entry.match = match(*entry.subject, entry.prediction, nullptr);
        reconsider_entry(*unit, entry);
    }
    for (const Entry& entry : unit->entries) {
        std::string example;
        if (examples_.claim(unit->origin_of(entry), *entry.match)) {
            example = keep_example(*unit, entry);
        }
        record(*unit, entry, example);
    }
}

/// The kernel is built alone, which makes the example small, unless it then behaves otherwise.
std::string Crosscheck::keep_example(const Unit& unit, Entry entry) {
    const Recipe& recipe = *unit.target.recipe;
    const Match found = *entry.match;
    std::shared_ptr<const std::string> cubin = unit.image->cubin;
    try {
        Subject subject = *entry.subject;
        subject.launch.kernel = subject.kernel_alone;
        Unit alone{unit.target, unit.compiler, {}, unit.engine};
        const StepResult front = unit.compiler.run(recipe.front, subject.source());
        alone.add({std::make_shared<const Subject>(std::move(subject))},
                  finish_unit(unit.compiler, recipe, {}, front));
        Entry& again = alone.entries.front();
        predict_entry(alone, again);
        if (!again.match && gpu_ != nullptr) observe_entry(alone, again);
        if (!again.match) again.match = match(*again.subject, again.prediction, nullptr);
        reconsider_entry(alone, again);
        if (again.match->kind == found.kind && again.match->reason == found.reason) {
            entry = std::move(again);
            cubin = alone.image->cubin;
        } else if (gpu_ != nullptr && !entry.on_gpu) {
            observe_entry(unit, entry);
        }
    } catch (const Interrupted&) {
        if (gpu_ != nullptr && !entry.on_gpu) return {};
    }
    return examples_.save({unit.origin_of(entry), *entry.subject, cubin, entry.on_gpu}, found);
}

void Crosscheck::record(const Unit& unit, const Entry& entry, const std::string& example) {
    std::unique_lock lock(mutex_);
    const bool ran = entry.match->kind != Match::Kind::not_run;
    tally_.add(unit.origin_of(entry), *entry.match, ran ? &entry.prediction : nullptr, example);
    if (Clock::now() - written_ < time_between_reports) return;
    written_ = Clock::now();
    lock.unlock();
    write_report();
}

void Crosscheck::write_report() {
    const std::lock_guard lock(mutex_);
    write_file_atomically(options_.out / "crosscheck.json", tally_.json(elapsed()));
}

std::string Crosscheck::status() const {
    const std::lock_guard lock(mutex_);
    return tally_.status();
}

}  // namespace miscue::crosscheck
