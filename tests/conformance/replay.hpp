// Runs probes in the simulator, and holds them against a GPU's answers.
#pragma once

#include <string_view>

#include "base/launch/launch.hpp"
#include "base/support/text.hpp"
#include "simulator/core/variation.hpp"
#include "tests/conformance/probe.hpp"

namespace miscue::conformance {

/// For a module whose first kernel is this probe's.
Launch launch_of(const Probe& probe);
/// The cells of the result columns.
Column results_of(const Outcome& outcome);

/// The same, from the simulator. Throws if the launch does not finish.
Column simulate_probe(const Probe& probe, simulator::Variation variation = {});

/// A line for each cell where the simulator is not equal to `gpu`. For an approximate probe: where
/// `gpu`, or the simulator's nearest result, lies outside the simulator's low and high ones.
Words differences(const Probe& probe, const Column& gpu);

/// What keeps the simulator from agreeing with an entry of the record. Empty if it agrees.
std::string replay(const Probe& probe, std::string_view entry);

}  // namespace miscue::conformance
