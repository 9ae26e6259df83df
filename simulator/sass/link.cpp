#include "simulator/sass/link.hpp"

#include <algorithm>
#include <map>

#include <fmt/core.h>

#include "simulator/sass/instructions/forms.hpp"
#include "simulator/sass/tables/forms.hpp"
#include "simulator/sass/values/forms.hpp"

namespace miscue::simulator::sass {
namespace {

struct Opcode {
    void (*decode)(Decoder& decoder);
    bool is_uniform;
    bool computes_values;
};

const Opcode* find_opcode(std::string_view name) {
    static const auto opcodes = [] {
        std::map<std::string, Opcode, std::less<>> all;
        const auto add = [&](bool computes_values, std::initializer_list<Forms> tables) {
            for (const Forms table : tables) {
                for (const auto& [opcode, decode, has_uniform_twin] : table) {
                    all[std::string(opcode)] = {decode, false, computes_values};
                    if (!has_uniform_twin) continue;
                    all[fmt::format("U{}", opcode)] = {decode, true, computes_values};
                }
            }
        };
        add(true, {approximate_forms(), bit_forms(), convert_forms(), float_forms(), half_forms(),
                   integer_forms(), move_forms(), packed_forms(), warp_forms()});
        add(false, {atomic_forms(), control_forms(), memory_forms(), sync_forms(), system_forms()});
        return all;
    }();
    const auto found = opcodes.find(name);
    return found != opcodes.end() ? &found->second : nullptr;
}

void add_refusal(Code& code, Step step, std::string what) {
    step.set_detail(code.refusals.size());
    code.refusals.push_back(std::move(what));
    code.steps.push_back(step);
}

void decode_instruction(Decoder& decoder, Code& code, std::uint32_t pc) {
    const std::size_t first_step = code.steps.size();
    Truth guard = truth::always;
    try {
        const Statement statement = parse_statement(decoder.program.text_at(pc));
        if (statement.guard) guard = truth_of(*statement.guard);
        const Opcode* opcode = find_opcode(statement.opcode);
        if (opcode == nullptr) throw NotModelled{fmt::format("the opcode `{}`", statement.opcode)};
        std::vector<std::string> traits = traits_of(statement, *decoder.program.arch());
        if (const auto doubtful = std::ranges::find_if_not(traits, is_established);
            doubtful != traits.end()) {
            add_refusal(code, {run_unestablished, pc, 0, guard}, std::move(*doubtful));
        }
        decoder.begin(pc, statement, opcode->is_uniform);
        try {
            opcode->decode(decoder);
        } catch (const NotModelled& failure) {
            throw NotModelled{fmt::format("{} in `{}`", failure.what, statement.mnemonic)};
        }
    } catch (NotModelled& failure) {
        code.steps.resize(first_step);
        add_refusal(code, {run_unmodelled, pc, 0, guard}, std::move(failure.what));
    }
}

}  // namespace

Code decode_routine(const Program& program, const Routine& routine) {
    Code code;
    Decoder decoder(program, routine, code);
    for (std::uint32_t index = 0; index < routine.size; ++index) {
        code.starts.push_back(static_cast<std::uint32_t>(code.steps.size()));
        decode_instruction(decoder, code, routine.first_pc + index);
    }
    code.starts.push_back(static_cast<std::uint32_t>(code.steps.size()));
    code.steps.push_back({run_off_the_end, routine.first_pc + routine.size});
    return code;
}

bool computes_values(std::string_view opcode) {
    const Opcode* found = find_opcode(opcode);
    return found != nullptr && found->computes_values;
}

}  // namespace miscue::simulator::sass
