#pragma once

#include <memory>
#include <optional>
#include <set>
#include <string>

#include "runner/engine/engine.hpp"
#include "runner/reduce/oracles/harness.hpp"
#include "runner/reduce/oracles/kernel_compiler.hpp"
#include "runner/reduce/oracles/source_oracle.hpp"

namespace miscue::reduce {

/// Holds wrong code in one launch: the same stage at fault, and no undefined behaviour.
class LaunchOracle : public SourceOracle {
public:
    /// With a `machine`, the fault is that of ptxas: the machine code departs from the PTX.
    /// Without, it is that of cicc: the optimised PTX departs from that of `-G`.
    LaunchOracle(const Toolkit& toolkit, Arch arch, Words arch_flags, Seconds time_limit,
                 Engine* machine);

    /// Learns the fault, and vouches for `start`. False if that does not show one. Its launch's
    /// symbols have the names of the source.
    bool begin(const Candidate& start);

    [[nodiscard]] std::size_t batch_size() const override;
    std::vector<bool> screen(std::span<const Candidate> candidates) override;
    bool vouch(const Candidate& candidate) override;
    [[nodiscard]] std::string source_of(const Candidate& candidate) const override;
    [[nodiscard]] Words notes() const override;
    std::optional<PtxFault> ptx_fault(const Candidate& candidate) override;

private:
    /// A candidate that shows a fault.
    struct Showing {
        KernelCompiler::Built built;
        HarnessedLaunch harnessed;
        Launch debug_launch;
        Launch optimised_launch;
        std::uint64_t instructions = 0;
        /// What may be undefined behaviour, each with whether it surely is unless the input had it.
        std::set<std::pair<std::string, bool>> suspicions;
    };

    std::vector<std::optional<Showing>> examine(std::span<const Candidate> candidates,
                                                KernelCompiler::Way way);
    std::optional<Showing> run(const Candidate& candidate, const Tree& tree,
                               const KernelCompiler::Built& built);
    [[nodiscard]] Outcome on_machine(const Image& image, const SimulatedRun& ptx) const;
    [[nodiscard]] bool is_acceptable(const std::optional<Showing>& showing) const;
    bool source_engine_agrees(const Showing& showing, const Words& flags);
    [[nodiscard]] simulator::Options simulation_options(bool is_reference) const;

    Toolchain toolchain_;
    Arch arch_;
    Engine* machine_;
    KernelCompiler compiler_;
    KernelCompiler::Way way_ = KernelCompiler::Way::real;
    std::uint64_t instruction_budget_ = 50'000'000;
    std::set<std::string> trusted_;  ///< Suspicions that the input had, or that were cleared.
    std::string source_obstacle_;    ///< Why the source engine did not run the last one.
    std::optional<Showing> vouched_;
};

}  // namespace miscue::reduce
