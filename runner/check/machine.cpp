#include "runner/check/machine.hpp"

#include <fmt/core.h>

#include "runner/matrix/nvdisasm.hpp"

namespace miscue {

Machine::Machine(const MachineOptions& options, const Toolkit& toolkit, Arch arch) {
    constexpr Seconds limit_for_a_launch(5);
    obstacle_ = options.gpu == nullptr || options.gpu->found().devices.empty()
                    ? "no GPU was used"
                    : gpu::obstacle_on_gpu(options.gpu->found(), arch, toolkit.major_version());
    if (obstacle_.empty()) engine_ = options.gpu;
    if (engine_ != nullptr || !options.may_use_sass) return;

    const std::optional<std::filesystem::path> nvdisasm = find_nvdisasm(toolkit, arch.number);
    const std::string on_sass = obstacle_on_sass(nvdisasm, arch);
    if (nvdisasm && on_sass.empty()) {
        engine_ = &sass_.emplace(*nvdisasm, limit_for_a_launch);
        obstacle_.clear();
        return;
    }
    obstacle_ += " and " + on_sass;
    if (simulator::sass::is_modelled(arch.number))
        obstacle_ += fmt::format(" ({})", how_to_get_nvdisasm);
}

}  // namespace miscue
