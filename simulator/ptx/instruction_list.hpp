// The instructions that are not value instructions, for the docs' list.
#pragma once

#include <string_view>
#include <vector>

namespace miscue::simulator::ptx {

struct InstructionSummary {
    std::string_view mnemonic;
    std::string_view summary;
};

/// Data movement, memory, synchronisation, collectives and control flow, group by group.
std::vector<InstructionSummary> machine_instructions();

}  // namespace miscue::simulator::ptx
