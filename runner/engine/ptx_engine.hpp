#pragma once

#include <cstdint>

#include "base/support/interrupt.hpp"
#include "runner/engine/engine.hpp"
#include "simulator/core/options.hpp"

namespace miscue {

/// Which PTX runs under the checkers for races and uninitialised values. Optimised code may
/// legally load what it will not use, so there a report needs a person's eye.
enum class Checkers { none, unoptimised, all };

/// Runs an image's PTX in the simulator, on the calling thread.
class PtxEngine : public Engine {
public:
    /// The time limit becomes an instruction budget, so that verdicts do not depend on the load.
    PtxEngine(Checkers checkers, Seconds time_limit);

    /// The same engine, making other use of the freedom that PTX leaves.
    [[nodiscard]] PtxEngine varied(simulator::Variation variation,
                                   std::uint64_t schedule_seed) const;

    [[nodiscard]] EngineKind kind() const override { return EngineKind::ptx; }
    Outcome run(const Image& image, Arch arch, const Launch& launch) override;
    std::string fingerprint(const Image& image, const std::string& kernel) override;

private:
    static const simulator::ptx::Module& module_of(const Image& image);
    [[nodiscard]] bool checks(const Image& image) const;

    Checkers checkers_;
    simulator::Options options_;
};

}  // namespace miscue
