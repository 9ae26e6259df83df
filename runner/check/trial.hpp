#pragma once

#include <optional>
#include <string>
#include <vector>

#include "base/results/answer.hpp"
#include "runner/check/engines.hpp"
#include "runner/compare/mask.hpp"

namespace miscue {

/// Warp instructions of unoptimised PTX that one launch may spend under the checkers.
inline constexpr std::uint64_t checked_budget = 20'000'000;

/// One launch, and the experiments that can be made with it.
class LaunchTrial {
public:
    /// `number` counts the program's launches from 1. `patience` limits each single experiment.
    LaunchTrial(Engines& engines, std::uint32_t module, const Launch& launch, std::size_t number,
                Seconds patience);

    /// The same trial with other memory.
    LaunchTrial(const LaunchTrial& other, const Launch& launch);

    /// Runs the sampled blocks, by default unchecked and with all fusion that ptxas may do.
    [[nodiscard]] Simulation simulate(const Variant& variant) const {
        return simulate(variant, options_for(variant));
    }
    [[nodiscard]] Simulation simulate(const Variant& variant, simulator::Options options) const;
    [[nodiscard]] simulator::Options options_for(const Variant& variant) const;
    /// On a GPU it runs the whole grid. In the simulator, a launch that shows nothing about a GPU
    /// is `unsupported`, and bits from unwritten registers differ from those of `expected`.
    [[nodiscard]] Outcome on_machine(const Variant& variant, const Simulation& expected) const;
    [[nodiscard]] SourceRun on_source(std::uint64_t seed, Seconds time_limit) const;

    /// Runs unoptimised PTX again, and notes what it does and who last writes the first mismatch.
    [[nodiscard]] simulator::Observations observe(const Variant& variant,
                                                  const Mismatch& mismatch) const;

    /// Hides what `reference` leaves undefined.
    [[nodiscard]] Mask mask_for(const Simulation& reference) const;

    /// Runs a variant again with each of its freedoms used otherwise, and hides what moves, until
    /// `is_settled` says that nothing is left to explain.
    void hide_legal_moves(const Variant& variant, const Simulation& base, Mask::Spread order_spread,
                          Mask& mask, const std::function<bool()>& is_settled) const;

    /// Does that for the freedoms of the machine code as built, which is simulated.
    void hide_moves_on_sass(const Simulation& ptx, Mask& mask) const;

    /// The first of the places that is in the user's files.
    [[nodiscard]] Location locate(const std::vector<SourcePlace>& places,
                                  std::optional<ThreadId> thread) const;

    [[nodiscard]] std::string kernel() const { return readable_name(launch.kernel); }

    Engines& engines;
    const std::uint32_t module;
    const Launch& launch;
    const Buffers buffers;
    std::vector<std::uint64_t> blocks;  ///< The sample; empty for the whole grid.
    std::uint64_t instruction_budget = 0;
    std::uint64_t heap_bytes = simulator::Options{}.heap_bytes;

private:
    [[nodiscard]] simulator::Options options_on_sass() const;

    std::size_t number_;
    Seconds patience_;
};

/// The first of the places that is in the user's files, by its real path.
SourcePlace users_place(const ProgramBuilder& builder, const std::vector<SourcePlace>& places);

}  // namespace miscue
