#pragma once

#include <filesystem>
#include <optional>

#include "base/support/interrupt.hpp"
#include "runner/engine/engine.hpp"
#include "simulator/sass/simulate.hpp"

namespace miscue {

/// Runs an image's machine code in the simulator, on the calling thread.
class SassEngine : public Engine {
public:
    /// The time limit becomes an instruction budget, so that verdicts do not depend on the load.
    SassEngine(std::filesystem::path nvdisasm, Seconds time_limit);

    /// The same engine, with the approximate unit and the order of threads varied.
    [[nodiscard]] SassEngine varied(simulator::Variation variation,
                                    std::uint64_t schedule_seed) const;

    [[nodiscard]] EngineKind kind() const override { return EngineKind::sass; }
    Outcome run(const Image& image, Arch arch, const Launch& launch) override;

    /// Like `run`, for a caller with settings of its own. nvdisasm runs once for each image. A
    /// cubin that it or the simulator cannot read gives `unsupported`.
    [[nodiscard]] simulator::sass::Simulation simulate(const Image& image, const Launch& launch,
                                                       const simulator::sass::Setup& setup) const;
    [[nodiscard]] const simulator::sass::Setup& setup() const { return setup_; }

private:
    std::filesystem::path nvdisasm_;
    simulator::sass::Setup setup_;
};

}  // namespace miscue
