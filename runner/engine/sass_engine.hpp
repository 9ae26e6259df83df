#pragma once

#include <filesystem>
#include <optional>

#include "base/support/interrupt.hpp"
#include "runner/engine/disassembler.hpp"
#include "runner/engine/engine.hpp"
#include "simulator/sass/simulate.hpp"

namespace miscue {

/// Runs an image's machine code in the simulator, on the calling thread.
class SassEngine : public Engine {
public:
    /// The time limit becomes an instruction budget, so that verdicts do not depend on the load.
    /// With a `cache_folder`, listings are kept there for later runs.
    SassEngine(std::filesystem::path nvdisasm, Seconds time_limit,
               const std::filesystem::path& cache_folder = {});

    /// The same engine, with the approximate unit and the order of threads varied.
    [[nodiscard]] SassEngine varied(simulator::Variation variation,
                                    std::uint64_t schedule_seed) const;

    [[nodiscard]] EngineKind kind() const override { return EngineKind::sass; }
    Outcome run(const Image& image, Arch arch, const Launch& launch) override;
    std::string fingerprint(const Image& image, const std::string& kernel) override;

    /// Like `run`, for a caller with settings of its own. nvdisasm runs once for each image. A
    /// cubin that it or the simulator cannot read gives `unsupported`.
    [[nodiscard]] simulator::sass::Simulation simulate(const Image& image, const Launch& launch,
                                                       const simulator::sass::Setup& setup) const;
    [[nodiscard]] const simulator::sass::Setup& setup() const { return setup_; }
    [[nodiscard]] const Disassembler& disassembler() const { return disassembler_; }

    /// Why this engine cannot read the image's cubin; empty if it can.
    [[nodiscard]] const std::string& load(const Image& image) const;

private:
    Disassembler disassembler_;
    simulator::sass::Setup setup_;
};

/// Why the engine cannot run code for this arch, given what `find_nvdisasm` found; empty if it can.
std::string obstacle_on_sass(const std::optional<std::filesystem::path>& nvdisasm, Arch arch);

/// Whether this engine's departure from the PTX may be its own, since no GPU vouches for its model.
bool is_unchecked_model(EngineKind engine, Arch arch);

/// Makes each bit that `actual` took from an unwritten register differ from `expected`, as it may.
void expose_unwritten_bits(Outcome& actual, const Snapshot& expected);

}  // namespace miscue
