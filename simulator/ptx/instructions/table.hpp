// The table of machine instructions: those that are more than a function of registers. Each file
// of this folder holds one group of rows, with their decoders and handlers.
#pragma once

#include <span>
#include <string_view>

#include "simulator/ptx/decode/decoder.hpp"

namespace miscue::simulator::ptx {

struct MachineInstruction {
    std::string_view mnemonic;
    std::string_view summary;
    /// Takes the suffixes that it models, and emits the ops. Throws `NotModelled`.
    void (*decode)(Decoder& decoder);
};

std::span<const MachineInstruction> move_instructions();
std::span<const MachineInstruction> memory_instructions();
std::span<const MachineInstruction> atomic_instructions();
std::span<const MachineInstruction> async_instructions();
std::span<const MachineInstruction> barrier_instructions();
std::span<const MachineInstruction> warp_instructions();
std::span<const MachineInstruction> control_instructions();
std::span<const MachineInstruction> call_instructions();

/// By its row, or else as a value instruction.
void decode_instruction(Decoder& decoder, std::string_view mnemonic);

/// `opcode` need not be the statement's own: other instructions borrow value instructions.
void emit_value(Decoder& decoder, std::string_view opcode, Operands results, Operands sources);
void decode_value(Decoder& decoder);

}  // namespace miscue::simulator::ptx
