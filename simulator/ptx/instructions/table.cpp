#include "simulator/ptx/instructions/table.hpp"

#include <unordered_map>

#include "simulator/ptx/instruction_list.hpp"

namespace miscue::simulator::ptx {
namespace {

template <class Visit>
void for_each_machine_instruction(Visit visit) {
    for (const std::span group : {move_instructions(), memory_instructions(), atomic_instructions(),
                                  async_instructions(), barrier_instructions(), warp_instructions(),
                                  control_instructions(), call_instructions()}) {
        for (const MachineInstruction& instruction : group) visit(instruction);
    }
}

}  // namespace

std::vector<InstructionSummary> machine_instructions() {
    std::vector<InstructionSummary> summaries;
    for_each_machine_instruction([&](const MachineInstruction& instruction) {
        summaries.push_back({instruction.mnemonic, instruction.summary});
    });
    return summaries;
}

void decode_instruction(Decoder& decoder, std::string_view mnemonic) {
    static const auto rows = [] {
        std::unordered_map<std::string_view, const MachineInstruction*> by_mnemonic;
        for_each_machine_instruction([&](const MachineInstruction& instruction) {
            by_mnemonic[instruction.mnemonic] = &instruction;
        });
        return by_mnemonic;
    }();
    const auto row = rows.find(mnemonic);
    if (row == rows.end()) return decode_value(decoder);
    row->second->decode(decoder);
}

}  // namespace miscue::simulator::ptx
