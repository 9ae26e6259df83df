#include "runner/engine/ptx_engine.hpp"

#include <stdexcept>

#include <fmt/core.h>

#include "base/support/digest.hpp"
#include "base/support/error.hpp"
#include "base/support/text.hpp"
#include "simulator/ptx/simulate.hpp"

namespace miscue {
namespace {

/// `-G` writes `.target sm_90, debug`.
bool is_unoptimised(std::string_view ptx) {
    const std::size_t target = ptx.find("\n.target");
    if (target == std::string_view::npos) return false;
    return contains(ptx.substr(target, ptx.find('\n', target + 1) - target), "debug");
}

}  // namespace

PtxEngine::PtxEngine(Checkers checkers, Seconds time_limit) : checkers_(checkers) {
    constexpr double warp_instructions_a_second = 5e6;
    options_.instruction_budget =
        static_cast<std::uint64_t>(time_limit.count() * warp_instructions_a_second);
    options_.cancel = &interrupt_flag();
}

PtxEngine PtxEngine::varied(simulator::Variation variation, std::uint64_t schedule_seed) const {
    PtxEngine engine = *this;
    engine.options_.variation = variation;
    engine.options_.schedule_seed = schedule_seed;
    return engine;
}

const simulator::ptx::Module& PtxEngine::module_of(const Image& image) {
    const std::lock_guard lock(image.parse_mutex_);
    if (!image.parsed_) image.parsed_ = simulator::ptx::parse_module(*image.ptx);
    return *image.parsed_;
}

bool PtxEngine::checks(const Image& image) const {
    return checkers_ == Checkers::all ||
           (checkers_ == Checkers::unoptimised && is_unoptimised(*image.ptx));
}

Outcome PtxEngine::run(const Image& image, Arch /*arch*/, const Launch& launch) try {
    simulator::Options options = options_;
    options.check = checks(image);
    Outcome outcome = simulator::ptx::simulate(module_of(image), launch, options).outcome;
    throw_if_interrupted();  // A cancelled launch looks like a timeout.
    return outcome;
} catch (const simulator::ptx::SyntaxError& error) {
    // ptxas took this text, so the gap is ours.
    return {.ending = Ending::unsupported,
            .message = fmt::format("the simulator cannot read the PTX: {}", error.what())};
} catch (const std::invalid_argument& error) {
    throw SetupError(fmt::format("cannot launch `{}`: {}", launch.kernel, error.what()));
}

std::string PtxEngine::fingerprint(const Image& image, const std::string& kernel) try {
    return digest_of(simulator::ptx::kernel_text(module_of(image), kernel)) +
           (checks(image) ? "+checkers" : "");
} catch (const simulator::ptx::SyntaxError&) {
    return digest_of(*image.ptx);
}

}  // namespace miscue
