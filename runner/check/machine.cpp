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

bool is_unchecked_model(EngineKind engine, Arch arch) {
    return engine == EngineKind::sass && !simulator::sass::is_checked_against_hardware(arch.number);
}

void expose_unwritten_bits(Outcome& actual, const Snapshot& expected) {
    std::vector<Allocation>& allocations = actual.memory.allocations;
    for (std::size_t i = 0; i < std::min(allocations.size(), expected.allocations.size()); ++i) {
        Allocation& own = allocations[i];
        const Bytes& wanted = expected.allocations[i].bytes;
        for (std::size_t at = 0; at < std::min(own.undefined.size(), wanted.size()); ++at) {
            if (own.bytes[at] == wanted[at]) own.bytes[at] ^= own.undefined[at];
        }
    }
}

}  // namespace miscue
