#pragma once

#include <condition_variable>
#include <deque>
#include <filesystem>
#include <mutex>
#include <vector>

#include "base/results/run_record.hpp"
#include "runner/engine/engine.hpp"
#include "runner/gpu/worker.hpp"

namespace miscue::gpu {

/// The machine's GPUs, each behind a worker process. It may have none.
class GpuEngine : public Engine {
public:
    /// Looks for GPUs through a first worker; this process never loads the driver.
    GpuEngine(const std::filesystem::path& worker_program, Seconds time_limit);

    [[nodiscard]] const Greeting& found() const { return found_; }

    [[nodiscard]] EngineKind kind() const override { return EngineKind::gpu; }
    Outcome run(const Image& image, Arch arch, const Launch& launch) override;
    /// Like `run`, in a new process, where the driver chooses other addresses. It is slow.
    Outcome run_afresh(const Image& image, Arch arch, const Launch& launch);

    /// Stops the workers, and fills in their part.
    void finish(Costs& costs);

private:
    Outcome run_on_worker(const Image& image, Arch arch, const Launch& launch, bool restarts);
    std::size_t claim_device(Arch arch);
    void release_device(std::size_t device);

    Seconds time_limit_;
    Greeting found_;
    std::deque<Worker> workers_;
    std::vector<bool> busy_;
    std::mutex mutex_;
    std::condition_variable released_;
};

/// Why none of these GPUs can run a cubin for `arch` from a toolkit of that major version; empty
/// if one can.
std::string obstacle_on_gpu(const Greeting& found, Arch arch, int toolkit_major);

}  // namespace miscue::gpu
