// Hunts, reduces and steers, on all cores, until the time is up.
#pragma once

#include <condition_variable>
#include <filesystem>
#include <functional>
#include <list>
#include <memory>
#include <mutex>

#include "runner/fuzz/columns.hpp"
#include "runner/fuzz/ledger.hpp"
#include "runner/fuzz/rig.hpp"
#include "runner/fuzz/steering.hpp"
#include "runner/gpu/gpu_engine.hpp"

namespace miscue::fuzz {

struct CampaignOptions {
    Clock::time_point deadline;
    std::uint64_t programs = 0;  ///< Of all shards and resumptions together; 0 for no limit.
    unsigned jobs = 1;
    Seconds build_time_limit{};
    std::filesystem::path ledger_file;
    /// Called for the first upheld specimen of each cause, from one thread at a time.
    std::function<void(const Specimen&)> on_finding;
};

class Campaign {
public:
    Campaign(Ledger ledger, const Columns& columns, gpu::GpuEngine& gpu, CampaignOptions options);

    /// The ledger's file is up to date whenever a specimen is added, and when this returns or
    /// throws `SetupError` or `Interrupted`.
    void run();

    /// Thread-safe. The counts so far, on one line.
    [[nodiscard]] std::string status() const;

    /// Not while it runs.
    [[nodiscard]] const Ledger& ledger() const { return ledger_; }

private:
    using Lock = std::unique_lock<std::mutex>;

    /// Each of these takes the lock held, and lets go of it while it works.
    void work(Lock& lock);
    void hunt(Lock& lock);
    void follow_lead(Lock& lock, std::size_t index);
    void review_specimen(Lock& lock, std::size_t index);

    void add_lead(Lead lead);
    void add_specimen(Specimen specimen);
    [[nodiscard]] std::uint64_t first_program_of(std::uint64_t batch) const;
    [[nodiscard]] std::uint64_t next_program_of(std::uint64_t batch) const;
    [[nodiscard]] std::optional<std::size_t> specimen_to_review() const;
    [[nodiscard]] std::optional<std::size_t> lead_to_follow() const;
    [[nodiscard]] std::uint64_t batch_to_hunt() const;
    [[nodiscard]] bool has_programs_left() const;
    /// What starts later would end after the deadline.
    [[nodiscard]] Clock::time_point closing_time() const {
        return options_.deadline - time_of_a_batch_ * 3 / 2;
    }
    void save();

    Ledger ledger_;
    const Columns& columns_;
    gpu::GpuEngine& gpu_;
    CampaignOptions options_;
    Rig rig_;
    std::map<std::string, double> shares_;
    std::shared_ptr<const Steering> steering_;
    std::vector<Symptom> marks_;
    Clock::duration time_of_a_batch_{};
    Clock::time_point start_ = Clock::now();
    Clock::time_point saved_ = start_;

    mutable std::mutex mutex_;
    std::condition_variable changed_;
    std::set<std::uint64_t> batches_in_work_;
    std::list<Lead> in_study_;
    std::set<std::size_t> causes_in_review_;
    unsigned busy_ = 0;
    bool stopped_ = false;
};

}  // namespace miscue::fuzz
