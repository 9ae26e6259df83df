// usage: fuzz_validation [COUNT [FIRST_SEED]]
// Shows that generated programs, and edited ones that the oracle accepts, are free of undefined
// behaviour and races and mean what the oracle says. Each one that fails is saved in the current
// folder, under `invalid-programs`. So is each that shows a fault of nvcc, which is no failure.
#include <sys/resource.h>

#include <algorithm>
#include <mutex>

#include <fmt/core.h>

#include "base/support/files.hpp"
#include "base/support/process.hpp"
#include "base/support/task_pool.hpp"
#include "fuzz/language/language.hpp"
#include "fuzz/operations/random.hpp"
#include "tests/fuzz/operations/witness.hpp"

namespace miscue::fuzz {
namespace {

constexpr std::size_t largest_batch = 200;
constexpr std::uint64_t seeds_per_edited_program = 5;

struct Subject {
    std::string name;
    Program program;
    Expectation expectation;
};

/// What one witness has against a program.
struct Objection {
    std::string text;  ///< Empty if it has nothing.
    /// Whether this shows a fault of nvcc, given that the source engine finds the program right.
    bool convicts_nvcc = false;
    bool is_wrong_value = false;
};

/// Takes a few random steps of a reduction, and keeps those that the oracle accepts.
Subject edited_subject(Subject subject, std::uint64_t seed) {
    Random random(seed);
    subject.name += "-edited";
    const auto try_out = [&](Program candidate) {
        if (auto expectation = expect(candidate)) {
            subject.program = std::move(candidate);
            subject.expectation = std::move(*expectation);
        }
    };
    // With fewer inputs the oracle accepts more, so this is where it is most likely to be wrong.
    if (random.one_in(2)) {
        const Launch& launch = subject.expectation.launch;
        try_out(
            narrowed(subject.program, random.below(launch.grid.count() * launch.block.count())));
    }
    for (std::size_t rounds = random.between(1, 10); rounds > 0; --rounds) {
        const std::vector<Edit> edits = edits_of(subject.program);
        if (edits.empty()) break;
        std::vector<Edit> chosen(random.between(1, 4));
        for (Edit& edit : chosen) edit = random.pick(edits);
        try_out(edited(subject.program, chosen));
    }
    return subject;
}

Objection objection_to(const Outcome& outcome, const Expectation& expectation) {
    if (outcome.ending != Ending::finished) {
        // The source engine checks alignment too. A report of a checker is never excused.
        const bool convicts =
            outcome.cause == "misaligned-parameter" || outcome.cause == "misaligned";
        return {fmt::format("{}: {}", outcome.cause.empty() ? "unfinished" : outcome.cause,
                            outcome.message),
                convicts};
    }
    const std::vector<Difference> wrong = differences(expectation, outcome.memory);
    if (wrong.empty()) return {};
    return {.text = fmt::format("{} is {}, not {}", wrong[0].element, wrong[0].actual,
                                wrong[0].expected),
            .is_wrong_value = true};
}

Objection objection_of(const Build& build, const Subject& subject, std::size_t index) {
    if (!build.run) return {build.failure, build.nvcc_crashed};
    Launch launch = subject.expectation.launch;
    launch.kernel = kernel_name(index);
    return objection_to(build.run(launch), subject.expectation);
}

/// A wrong value is nvcc's if another nvcc's `-G` code is clean and right on the same simulator.
void ask_other_nvcc(Witnesses& witnesses, const Subject& subject, Objection& objection) {
    const auto build = witnesses.build_with_other_nvcc(batch_source({&subject.program, 1}));
    if (!build || !objection_of(*build, subject, 0).text.empty()) return;
    objection.text += ", though right with the other nvcc";
    objection.convicts_nvcc = true;
}

/// Halves a batch that does not build, until the programs to blame stand alone.
void hear(Witnesses& witnesses, const std::string& witness, std::span<const Subject> subjects,
          std::span<Objection> objections) {
    std::vector<Program> programs;
    for (const Subject& subject : subjects) programs.push_back(subject.program);
    const Build build = witnesses.build(witness, batch_source(programs));
    if (!build.run && subjects.size() > 1) {
        const std::size_t half = subjects.size() / 2;
        hear(witnesses, witness, subjects.first(half), objections.first(half));
        hear(witnesses, witness, subjects.subspan(half), objections.subspan(half));
        return;
    }
    for (std::size_t i = 0; i < subjects.size(); ++i) {
        objections[i] = objection_of(build, subjects[i], i);
        if (objections[i].is_wrong_value && witness == "debug-ptx") {
            ask_other_nvcc(witnesses, subjects[i], objections[i]);
        }
    }
}

class Validation {
public:
    explicit Validation(Witnesses& witnesses) : witnesses_(witnesses) {}

    /// Thread-safe.
    void check_batch(std::uint64_t first_seed, std::uint64_t end_seed) {
        const std::vector<Subject> subjects = subjects_of(first_seed, end_seed);
        std::vector<std::vector<Objection>> by_witness;
        for (const std::string& witness : witnesses_.names()) {
            hear(witnesses_, witness, subjects, by_witness.emplace_back(subjects.size()));
        }
        for (std::size_t i = 0; i < subjects.size(); ++i) {
            std::string text;
            bool only_nvcc = std::ranges::count(witnesses_.names(), "source") != 0;
            for (std::size_t w = 0; w < by_witness.size(); ++w) {
                const Objection& objection = by_witness[w][i];
                if (objection.text.empty()) continue;
                text += fmt::format("\n    {}: {}", witnesses_.names()[w], objection.text);
                only_nvcc =
                    only_nvcc && objection.convicts_nvcc && witnesses_.names()[w] != "source";
            }
            if (!text.empty()) report(subjects[i].name, subjects[i].program, text, only_nvcc);
        }
        const std::lock_guard lock(mutex_);
        checked_ += subjects.size();
    }

    [[nodiscard]] bool finish(std::size_t seeds) const {
        rusage children{};
        ::getrusage(RUSAGE_CHILDREN, &children);
        fmt::print("{} from {} on {}: {}, {} of nvcc; {:.0f} CPU seconds here and {} in tools\n",
                   count_of(checked_, "program"), count_of(seeds, "seed"),
                   join(witnesses_.names(), ", "), count_of(failures_, "failure"),
                   count_of(faults_of_nvcc_, "fault"), own_usage().cpu_seconds,
                   children.ru_utime.tv_sec + children.ru_stime.tv_sec);
        return checked_ > 0 && failures_ == 0;
    }

private:
    std::vector<Subject> subjects_of(std::uint64_t first_seed, std::uint64_t end_seed) {
        std::vector<Subject> subjects;
        for (std::uint64_t seed = first_seed; seed < end_seed; ++seed) {
            const Program program = generate({.seed = seed, .arch = witnesses_.arch()});
            const std::string name = fmt::format("seed-{}", seed);
            auto expectation = expect(program);
            if (!expectation) {
                const std::lock_guard lock(mutex_);
                fmt::print("FAILED {}: the oracle rejects it\n", name);
                ++failures_;
                continue;
            }
            subjects.push_back({name, program, std::move(*expectation)});
            if (seed % seeds_per_edited_program == 0) {
                subjects.push_back(edited_subject(subjects.back(), seed));
            }
        }
        return subjects;
    }

    void report(const std::string& name, const Program& program, const std::string& text,
                bool only_nvcc) {
        const fs::path folder = "invalid-programs";
        const std::lock_guard lock(mutex_);
        ++(only_nvcc ? faults_of_nvcc_ : failures_);
        fmt::print("{} {}{}\n", only_nvcc ? "fault of nvcc in" : "FAILED", name, text);
        std::fflush(stdout);
        create_folders(folder);
        write_file(folder / (name + ".cu"), standalone_source(program));
    }

    Witnesses& witnesses_;
    std::mutex mutex_;
    std::size_t checked_ = 0;
    std::size_t failures_ = 0;
    std::size_t faults_of_nvcc_ = 0;
};

bool validate(Witnesses& witnesses, const Words& arguments) {
    const std::size_t count = arguments.empty() ? 100 : std::stoul(arguments[0]);
    const std::uint64_t first = arguments.size() < 2 ? 1 : std::stoull(arguments[1]);
    const std::size_t batches = std::max((count + largest_batch - 1) / largest_batch,
                                         std::min<std::size_t>(count, usable_cores()));
    Validation validation(witnesses);
    for_each_index(batches, usable_cores(), [&](std::size_t batch) {
        validation.check_batch(first + count * batch / batches,
                               first + count * (batch + 1) / batches);
    });
    return validation.finish(count);
}

}  // namespace
}  // namespace miscue::fuzz

int main(int argc, char** argv) {
    return miscue::fuzz::witness_main(argc, argv, miscue::fuzz::validate);
}
