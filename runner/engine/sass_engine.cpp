#include "runner/engine/sass_engine.hpp"

#include <algorithm>
#include <stdexcept>

#include <fmt/core.h>

#include "base/support/error.hpp"
#include "runner/engine/cubin.hpp"

namespace miscue {

SassEngine::SassEngine(std::filesystem::path nvdisasm, Seconds time_limit,
                       const std::filesystem::path& cache_folder)
    : disassembler_(std::move(nvdisasm), cache_folder) {
    // Twice the budget of PTX, which does more in one instruction.
    constexpr double warp_instructions_a_second = 1e7;
    setup_.options.instruction_budget =
        static_cast<std::uint64_t>(time_limit.count() * warp_instructions_a_second);
    setup_.options.cancel = &interrupt_flag();
}

SassEngine SassEngine::varied(simulator::Variation variation, std::uint64_t schedule_seed) const {
    SassEngine engine = *this;
    engine.setup_.options.variation = variation;
    engine.setup_.options.schedule_seed = schedule_seed;
    return engine;
}

const std::string& SassEngine::load(const Image& image) const {
    const std::lock_guard lock(image.load_mutex_);
    if (image.loaded_ || !image.unreadable_.empty()) return image.unreadable_;
    try {
        image.loaded_ =
            simulator::sass::load_module(*image.cubin, disassembler_.listing(*image.cubin));
    } catch (const UnreadableCubin& error) {
        image.unreadable_ = fmt::format("nvdisasm cannot read the cubin: {}", error.what());
    } catch (const simulator::sass::FormatError& error) {
        image.unreadable_ = fmt::format("the simulator cannot read the cubin: {}", error.what());
    }
    return image.unreadable_;
}

simulator::sass::Simulation SassEngine::simulate(const Image& image, const Launch& launch,
                                                 const simulator::sass::Setup& setup) const try {
    if (const std::string& problem = load(image); !problem.empty()) {
        return {{.ending = Ending::unsupported, .message = problem}};
    }
    simulator::sass::Simulation simulation =
        simulator::sass::simulate(*image.loaded_, launch, setup);
    throw_if_interrupted();  // A cancelled launch looks like a timeout.
    return simulation;
} catch (const std::invalid_argument& error) {
    throw SetupError(fmt::format("cannot launch `{}`: {}", launch.kernel, error.what()));
}

Outcome SassEngine::run(const Image& image, Arch /*arch*/, const Launch& launch) {
    return simulate(image, launch, setup_).outcome;
}

// A kernel's own instructions are not enough: it may call functions and read tables of constants.
std::string SassEngine::fingerprint(const Image& image, const std::string& kernel) {
    const std::lock_guard lock(image.load_mutex_);
    if (image.cubin_digest_.empty()) image.cubin_digest_ = digest_without_options(*image.cubin);
    return image.cubin_digest_ + ":" + kernel;
}

std::string obstacle_on_sass(const std::optional<std::filesystem::path>& nvdisasm, Arch arch) {
    if (!simulator::sass::is_modelled(arch.number)) {
        return fmt::format("the machine code of {} is not modelled", arch.name());
    }
    return nvdisasm ? "" : "there is no nvdisasm";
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
