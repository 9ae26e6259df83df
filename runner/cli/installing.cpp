#include "runner/cli/installing.hpp"

#include <cstdio>

#include <fmt/core.h>

#include "base/support/installation.hpp"
#include "runner/cli/messages.hpp"
#include "runner/gpu/gpu_engine.hpp"

namespace miscue {
namespace {

void print_install_progress(const std::string& line) {
    std::fflush(stdout);
    fmt::print(stderr, "{}\n", printable(line));
}

}  // namespace

Installer talking_installer() {
    return {print_install_progress, print_warning};
}

int driver_cuda_version(const Settings& settings) {
    return gpu::GpuEngine(running_program, settings.run.launch_time_limit).found().driver_version;
}

}  // namespace miscue
