// The handlers that the decoder itself needs, and the packing that several instructions share.
#pragma once

#include <span>

#include "simulator/ptx/execute/machine.hpp"

namespace miscue::simulator::ptx {

/// Between rows of any width: it truncates, or extends as the source's sign says.
const Op* run_copy(const Op& op, Machine& machine);
const Op* run_negate_predicate(const Op& op, Machine& machine);
/// Packs the sources, and unpacks that into the results.
const Op* run_repack(const Op& op, Machine& machine);
/// The local address of the frame, plus `detail`.
const Op* run_frame_address(const Op& op, Machine& machine);

const Op* run_jump(const Op& op, Machine& machine);
/// To target 0 where the source holds, and to target 1 elsewhere.
const Op* run_branch(const Op& op, Machine& machine);
/// Ends the launch, for the reason at `variant` of `Program::unmodelled`.
const Op* run_unmodelled(const Op& op, Machine& machine);

/// Lays the elements out one after another, each as wide as its `bits`.
void pack(const Machine& machine, std::span<const Operand> elements, Payload& data);
void unpack(const Machine& machine, const Payload& data, std::span<const Operand> elements);

}  // namespace miscue::simulator::ptx
