#include "runner/gpu/gpu_engine.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "base/support/error.hpp"

namespace miscue::gpu {

GpuEngine::GpuEngine(const std::filesystem::path& worker_program, Seconds time_limit)
    : time_limit_(time_limit) {
    try {
        found_ = workers_.emplace_back(worker_program, 0).start();
    } catch (const SetupError& error) {
        found_.problem = error.what();
    }
    if (found_.devices.empty()) workers_.front().stop();
    for (std::uint32_t device = 1; device < found_.devices.size(); ++device) {
        workers_.emplace_back(worker_program, device);
    }
    busy_.resize(found_.devices.size());
}

std::size_t GpuEngine::claim_device(Arch arch) {
    std::unique_lock lock(mutex_);
    for (;;) {
        bool any_fits = false;
        for (std::size_t device = 0; device < busy_.size(); ++device) {
            if (!arch.runs_on(found_.devices[device].capability)) continue;
            any_fits = true;
            if (busy_[device]) continue;
            busy_[device] = true;
            return device;
        }
        if (!any_fits) throw SetupError(fmt::format("no GPU here runs {}", arch.name()));
        released_.wait(lock);
    }
}

void GpuEngine::release_device(std::size_t device) {
    const std::lock_guard lock(mutex_);
    busy_[device] = false;
    released_.notify_all();
}

Outcome GpuEngine::run(const Image& image, Arch arch, const Launch& launch) {
    return run_on_worker(image, arch, launch, false);
}

Outcome GpuEngine::run_afresh(const Image& image, Arch arch, const Launch& launch) {
    return run_on_worker(image, arch, launch, true);
}

Outcome GpuEngine::run_on_worker(const Image& image, Arch arch, const Launch& launch,
                                 bool restarts) {
    const std::size_t device = claim_device(arch);
    try {
        if (restarts) workers_[device].stop();
        Outcome outcome = workers_[device].run(image, launch, time_limit_);
        release_device(device);
        return outcome;
    } catch (...) {
        release_device(device);
        throw;
    }
}

void GpuEngine::finish(Costs& costs) {
    for (Worker& worker : workers_) {
        worker.stop();
        costs.worker_cpu_seconds += worker.usage().cpu_seconds;
        costs.worker_peak_kib += worker.usage().peak_kib;
    }
}

std::string obstacle_on_gpu(const Greeting& found, Arch arch, int toolkit_major) {
    if (found.devices.empty()) return found.problem;
    const auto fits = [&](const Device& device) { return arch.runs_on(device.capability); };
    if (std::ranges::none_of(found.devices, fits)) return "no GPU here runs " + arch.name();
    if (const int driver_major = found.driver_version / 1000; driver_major < toolkit_major) {
        return fmt::format("the driver, for CUDA {}, is too old for cubins of nvcc {}",
                           driver_major, toolkit_major);
    }
    return {};
}

}  // namespace miscue::gpu
