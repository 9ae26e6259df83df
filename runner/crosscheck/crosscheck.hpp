// Runs the same cubins on a GPU and in the `sass` engine, on all cores.
#pragma once

#include <filesystem>
#include <memory>
#include <mutex>
#include <vector>

#include "base/support/task_pool.hpp"
#include "runner/build/compiler.hpp"
#include "runner/crosscheck/examples.hpp"
#include "runner/gpu/gpu_engine.hpp"
#include "runner/plan/plan.hpp"

namespace miscue::crosscheck {

/// A recipe whose machine code can be simulated.
struct Target {
    const Recipe* recipe = nullptr;
    std::filesystem::path nvdisasm;
};

struct Work {
    std::vector<BatchSelection> batches;
    std::vector<Target> targets;  ///< Each builds every batch.
    std::uint64_t programs = 0;
    std::uint64_t first_seed = 0;
    std::vector<Target> turns;  ///< Batches of random programs take turns through these.

    [[nodiscard]] std::size_t cell_count() const;
};

struct Options {
    unsigned jobs = 1;
    Seconds build_time_limit{};
    Seconds launch_time_limit{};
    std::filesystem::path cache_folder;
    std::filesystem::path out;
    bool trusts_model = false;
    std::string witness;  ///< For the report.
};

class Crosscheck {
public:
    /// Without a GPU, the references stand in for it. `compiler` builds the cases.
    Crosscheck(const Work& work, Options options, Compiler& compiler, gpu::GpuEngine* gpu);

    /// Returns early on an interrupt. The report in `out` is kept up to date, even if it throws.
    void run();

    /// Thread-safe.
    [[nodiscard]] std::string status() const;

    /// Not while it runs.
    [[nodiscard]] const Tally& tally() const { return tally_; }
    [[nodiscard]] Seconds elapsed() const { return Clock::now() - start_; }

private:
    struct SharedBatch;
    struct Unit;
    struct Entry;

    void start_batch(const BatchSelection& selection);
    void build_cases(SharedBatch& batch, const Target& target, const StepResult& front);
    void build_programs(std::uint64_t first, std::uint64_t count, const Target& target);
    void simulate(const std::shared_ptr<Unit>& unit);
    void predict_entry(const Unit& unit, Entry& entry) const;
    void observe_entry(const Unit& unit, Entry& entry) const;
    void reconsider_entry(const Unit& unit, Entry& entry) const;
    void conclude(const std::shared_ptr<Unit>& unit);
    std::string keep_example(const Unit& unit, Entry entry);
    void record(const Unit& unit, const Entry& entry, const std::string& example);
    void write_report();

    const Work& work_;
    Options options_;
    Compiler& compiler_;
    Compiler uncached_;  ///< No random program comes twice.
    gpu::GpuEngine* gpu_;
    Examples examples_;
    mutable std::mutex mutex_;
    Tally tally_;
    Clock::time_point start_ = Clock::now();
    Clock::time_point written_ = start_;
    TaskPool pool_;
};

}  // namespace miscue::crosscheck
