#include "runner/fuzz/campaign.hpp"

#include <algorithm>
#include <ctime>

#include <fmt/core.h>

#include "base/support/task_pool.hpp"
#include "runner/fuzz/causes.hpp"
#include "runner/fuzz/confirm.hpp"
#include "runner/fuzz/study.hpp"

namespace miscue::fuzz {
namespace {

constexpr std::uint64_t programs_in_a_batch = 96;
constexpr std::uint64_t programs_of_a_seed = 10'000'000'000;
constexpr std::size_t most_leads = 256;
constexpr std::size_t most_specimens_of_a_cause = 64;
constexpr std::size_t most_reviews_of_a_cause = 3;
constexpr Seconds time_between_saves{30};

double thread_cpu_seconds() {
    timespec time{};
    ::clock_gettime(CLOCK_THREAD_CPUTIME_ID, &time);
    return static_cast<double>(time.tv_sec) + static_cast<double>(time.tv_nsec) / 1e9;
}

/// Runs `work` without the lock, and takes it again however that ends.
template <class Work>
auto unlocked(std::unique_lock<std::mutex>& lock, const Work& work) {
    const auto relock = [](std::unique_lock<std::mutex>* held) { held->lock(); };
    lock.unlock();
    const std::unique_ptr<std::unique_lock<std::mutex>, decltype(relock)> guard(&lock, relock);
    return work();
}

}  // namespace

Campaign::Campaign(Ledger ledger, const Columns& columns, gpu::GpuEngine& gpu,
                   CampaignOptions options)
    : ledger_(std::move(ledger)),
      columns_(columns),
      gpu_(gpu),
      options_(std::move(options)),
      rig_(gpu, options_.build_time_limit),
      shares_(shares_of_features(columns.hunted().front()->recipe.arch.number)),
      steering_(std::make_shared<Steering>(ledger_.specimens, shares_)),
      marks_(marks_of_common_causes(ledger_.specimens)) {}

void Campaign::run() {
    std::exception_ptr failure;
    for_each_index(options_.jobs, options_.jobs, [&](std::size_t) {
        Lock lock(mutex_);
        try {
            work(lock);
        } catch (...) {
            if (!failure) failure = std::current_exception();
            stopped_ = true;
        }
        changed_.notify_all();
    });
    save();
    if (failure) std::rethrow_exception(failure);
}

void Campaign::work(Lock& lock) {
    while (!stopped_ && Clock::now() < closing_time()) {
        throw_if_interrupted();
        const std::optional<std::size_t> unreviewed = specimen_to_review();
        const std::optional<std::size_t> lead = lead_to_follow();
        if (!unreviewed && !lead && !has_programs_left()) {
            if (busy_ == 0) return;
            changed_.wait(lock);
            continue;
        }
        ++busy_;
        if (unreviewed) {
            review_specimen(lock, *unreviewed);
        } else if (lead) {
            follow_lead(lock, *lead);
        } else {
            hunt(lock);
        }
        --busy_;
        if (Clock::now() - saved_ > time_between_saves) save();
        changed_.notify_all();
    }
}

std::uint64_t Campaign::batch_to_hunt() const {
    for (const auto& [batch, counted] : ledger_.open_batches) {
        if (!batches_in_work_.contains(batch)) return batch;
    }
    return ledger_.next_batch;
}

bool Campaign::has_programs_left() const {
    return options_.programs == 0 || next_program_of(batch_to_hunt()) < options_.programs;
}

std::uint64_t Campaign::first_program_of(std::uint64_t batch) const {
    const Shard shard = ledger_.shard;
    return (batch * shard.count + shard.index - 1) * programs_in_a_batch;
}

std::uint64_t Campaign::next_program_of(std::uint64_t batch) const {
    const auto open = ledger_.open_batches.find(batch);
    return first_program_of(batch) + (open != ledger_.open_batches.end() ? open->second : 0);
}

void Campaign::hunt(Lock& lock) {
    const std::uint64_t batch = batch_to_hunt();
    ledger_.next_batch = std::max(ledger_.next_batch, batch + 1);
    ledger_.open_batches.try_emplace(batch);
    batches_in_work_.insert(batch);
    const std::uint64_t first = next_program_of(batch);
    const std::uint64_t batch_end = first_program_of(batch) + programs_in_a_batch;
    const std::uint64_t end =
        options_.programs == 0 ? batch_end : std::min(batch_end, options_.programs);
    const Column& column = *columns_.hunted()[batch % columns_.hunted().size()];
    const std::uint64_t first_seed = ledger_.seed * programs_of_a_seed;
    const std::shared_ptr<const Steering> steering = steering_;

    const Clock::time_point began = Clock::now();
    const double cpu_before = thread_cpu_seconds();
    std::vector<Request> requests;
    std::vector<Subject> subjects;
    const Trials trials = unlocked(lock, [&] {
        for (std::uint64_t seed = first_seed + first; seed != first_seed + end; ++seed) {
            requests.push_back({seed, steering->left_out_of(seed), column.recipe.arch.number});
            const Program program = generate(requests.back());
            subjects.push_back({program, expect(program).value()});
        }
        return rig_.test(subjects, column, {.deadline = options_.deadline});
    });

    if (trials.builds == 1) time_of_a_batch_ = Clock::now() - began;
    batches_in_work_.erase(batch);
    // A resumption tries it whole, so nothing of it is counted now.
    if (std::ranges::count(trials.symptoms, Verdict::not_run, &Symptom::verdict) > 0 &&
        Clock::now() >= options_.deadline) {
        return;
    }
    ledger_.open_batches[batch] = end - first_program_of(batch);
    if (end == batch_end) ledger_.open_batches.erase(batch);
    Counts& counts = ledger_.counts;
    ++counts.batches;
    if (trials.crashes_only_together) {
        ++counts.failures;
        ++counts.batch_only;
    }
    counts.hunting_builds += trials.builds;
    const std::size_t tried =
        subjects.size() - std::ranges::count(trials.symptoms, Verdict::not_run, &Symptom::verdict);
    counts.kernels += tried;
    counts.lines += trials.lines * tried / subjects.size();
    counts.hunting_compiler_cpu_seconds += trials.compiler_cpu_seconds;
    counts.hunting_cpu_seconds += trials.compiler_cpu_seconds + trials.in_disassembler.count() +
                                  thread_cpu_seconds() - cpu_before;
    for (std::size_t i = 0; i < subjects.size(); ++i) {
        const Symptom& symptom = trials.symptoms[i];
        if (symptom.verdict == Verdict::not_run) continue;
        if (symptom.verdict == Verdict::pass) {
            ++(symptom.engine == column.engine ? counts.passed
                                               : counts.passed_on_ptx_only)[name_of(column)];
            continue;
        }
        if (!symptom.failed()) {
            ++counts.unsupported;
            continue;
        }
        Lead lead{std::move(requests[i]), name_of(column), symptom};
        for (const auto& [feature, uses] : features_of(subjects[i].program)) {
            lead.features.insert(feature);
        }
        ++counts.failures;
        add_lead(std::move(lead));
    }
}

void Campaign::add_lead(Lead lead) {
    if (is_explained(lead, ledger_.specimens)) {
        ++ledger_.counts.explained;
        return;
    }
    // The newest were steered round most, and so are the likeliest to be new.
    if (ledger_.leads.size() >= most_leads) {
        const auto marked = std::ranges::find_if(
            ledger_.leads, [&](const Lead& old) { return bears_a_mark(old, marks_); });
        ledger_.leads.erase(marked != ledger_.leads.end() ? marked : ledger_.leads.begin());
        ++ledger_.counts.dropped;
    }
    ledger_.leads.push_back(std::move(lead));
}

std::optional<std::size_t> Campaign::lead_to_follow() const {
    const std::vector<Lead>& leads = ledger_.leads;
    if (leads.empty()) return std::nullopt;
    const auto chosen = std::ranges::min_element(leads, {}, [&](const Lead& lead) {
        const auto alike = std::ranges::count_if(
            in_study_, [&](const Lead& other) { return other.symptom.is_like(lead.symptom); });
        return std::tuple(bears_a_mark(lead, marks_), alike, lead.features.size());
    });
    // Towards the end, a new failure could not be reduced in time, so those at hand go first.
    const auto last_stretch =
        std::min<Clock::duration>((options_.deadline - start_) / 4, std::chrono::minutes(1));
    const bool hunts_on = has_programs_left() && Clock::now() < options_.deadline - last_stretch;
    const std::size_t eighths_of_the_cores = bears_a_mark(*chosen, marks_) ? 1 : 6;
    if (hunts_on && (in_study_.size() + 1) * 8 >
                        std::max<std::size_t>(options_.jobs * eighths_of_the_cores, 8)) {
        return std::nullopt;
    }
    return chosen - leads.begin();
}

void Campaign::follow_lead(Lock& lock, std::size_t index) {
    const auto lead = in_study_.insert(in_study_.end(), std::move(ledger_.leads[index]));
    ledger_.leads.erase(ledger_.leads.begin() + static_cast<long>(index));

    const Clock::time_point deadline = closing_time();
    Study made = unlocked(lock, [&] { return study(*lead, rig_, columns_, deadline); });
    if (made.ending == Study::Ending::out_of_time) ledger_.leads.push_back(std::move(*lead));
    in_study_.erase(lead);
    if (made.ending == Study::Ending::fails_only_in_its_batch) ++ledger_.counts.batch_only;
    if (made.ending == Study::Ending::reduced) add_specimen(std::move(made.specimen));
}

void Campaign::add_specimen(Specimen specimen) {
    std::vector<Specimen>& specimens = ledger_.specimens;
    specimen.cause = cause_of(specimen, specimens);
    const std::size_t kept = std::ranges::count(specimens, specimen.cause, &Specimen::cause);
    if (kept == most_specimens_of_a_cause) {
        ++ledger_.counts.explained;
        return;
    }
    specimens.push_back(std::move(specimen));
    steering_ = std::make_shared<Steering>(specimens, shares_);
    marks_ = marks_of_common_causes(specimens);
    for (Lead& lead : std::exchange(ledger_.leads, {})) add_lead(std::move(lead));
    save();
}

std::optional<std::size_t> Campaign::specimen_to_review() const {
    std::map<std::size_t, std::size_t> reviews;
    for (const Specimen& specimen : ledger_.specimens) {
        if (specimen.review.done)
            reviews[specimen.cause] += specimen.review.upheld ? most_reviews_of_a_cause : 1;
    }
    for (std::size_t i = 0; i < ledger_.specimens.size(); ++i) {
        const Specimen& specimen = ledger_.specimens[i];
        if (!specimen.review.done && reviews[specimen.cause] < most_reviews_of_a_cause &&
            !causes_in_review_.contains(specimen.cause)) {
            return i;
        }
    }
    return std::nullopt;
}

void Campaign::review_specimen(Lock& lock, std::size_t index) {
    Specimen specimen = ledger_.specimens[index];
    causes_in_review_.insert(specimen.cause);
    specimen.review = unlocked(lock, [&] {
        return review(specimen, *columns_.find(specimen.column), gpu_, options_.build_time_limit);
    });
    causes_in_review_.erase(specimen.cause);
    ledger_.specimens[index] = specimen;
    save();
    if (specimen.review.upheld && options_.on_finding) options_.on_finding(specimen);
}

void Campaign::save() {
    const Clock::time_point now = Clock::now();
    ledger_.counts.seconds += Seconds(now - std::exchange(saved_, now)).count();
    Ledger stored = ledger_;
    stored.leads.insert(stored.leads.end(), in_study_.begin(), in_study_.end());
    write_ledger(options_.ledger_file, stored);
}

std::string Campaign::status() const {
    const std::lock_guard lock(mutex_);
    const Counts& counts = ledger_.counts;
    return fmt::format("[{:.0f} s left] {}, {} failed, {} to reduce, {}",
                       std::max(0.0, Seconds(options_.deadline - Clock::now()).count()),
                       count_of(counts.kernels, "kernel"), counts.failures,
                       ledger_.leads.size() + in_study_.size(),
                       count_of(ledger_.findings().size(), "finding"));
}

}  // namespace miscue::fuzz
