// Finds opcodes in the table, and lists the table's forms.
#include "simulator/ptx/values/value_op.hpp"

#include <algorithm>
#include <bit>
#include <unordered_map>

#include "simulator/ptx/values/syntax.hpp"
#include "simulator/ptx/values/table.hpp"

namespace miscue::simulator::ptx {
namespace values {
namespace {

/// A row of the table with its text taken apart.
struct ParsedInstruction {
    explicit ParsedInstruction(const Instruction& instruction)
        : syntax(instruction.syntax), select(instruction.select) {
        const auto words = split_at(' ', instruction.operands);
        const auto arrow = std::ranges::find(words, "<-");
        results.assign(words.begin(), arrow);
        sources.assign(arrow + 1, words.end());
        operand_count = static_cast<int>(std::ranges::count_if(words, [](std::string_view word) {
            return word != "<-" && word != "carry" && word != "|pred";
        }));
    }

    Syntax syntax;
    Routine (*select)(Modifiers);
    std::vector<std::string_view> results;
    std::vector<std::string_view> sources;
    int operand_count = 0;
};

using InstructionIndex = std::unordered_map<std::string_view, std::vector<ParsedInstruction>>;

InstructionIndex index_by_mnemonic() {
    InstructionIndex index;
    for (const InstructionGroup& group : instruction_groups()) {
        for (const Instruction& instruction : group.instructions) {
            ParsedInstruction parsed{instruction};
            index[parsed.syntax.mnemonic()].push_back(std::move(parsed));
        }
    }
    return index;
}

Type type_of_operand(std::string_view word, const Modifiers& modifiers) {
    if (word.size() == 1) return modifiers.types.at(word.front() - 'A');
    if (word == "2A") return static_cast<Type>(static_cast<int>(modifiers.types[0]) + 1);
    if (word == "carry" || word == "|pred") return Type::pred;
    return word == "lut" ? Type::b32 : find_type(word).value();
}

OperandType holding_of(Type type) {
    const TypeInfo& about = info(type);
    const Row row = type == Type::pred ? Row::predicate : about.bits > 32 ? Row::wide : Row::word;
    const bool scalar = about.elements == 1;
    return {row, static_cast<std::uint8_t>(about.bits), scalar && about.is_signed(),
            scalar && about.is_float()};
}

std::vector<OperandType> holdings_of(const std::vector<std::string_view>& words,
                                     const Modifiers& modifiers) {
    std::vector<OperandType> holdings;
    holdings.reserve(words.size());
    for (const std::string_view word : words) {
        holdings.push_back(holding_of(type_of_operand(word, modifiers)));
    }
    return holdings;
}

ValueOp make_value_op(const ParsedInstruction& instruction, const Modifiers& modifiers) {
    const Routine routine = instruction.select(modifiers);
    return {.run = host_has_vectors() ? routine.vector : routine.portable,
            .detail = std::bit_cast<std::uint64_t>(modifiers),
            .results = holdings_of(instruction.results, modifiers),
            .sources = holdings_of(instruction.sources, modifiers),
            .reads_carry = instruction.sources.back() == "carry",
            .writes_carry = instruction.results.back() == "carry",
            .approximate = routine.approximate};
}

}  // namespace

std::vector<InstructionGroup> instruction_groups() {
    return {
        {"Integer arithmetic", integer_instructions()},
        {"Carry chains", carry_instructions()},
        {"Logic, shifts and bit fields", bit_instructions()},
        {"Comparison and selection", compare_instructions()},
        {"Float arithmetic", float_instructions()},
        {"Float signs, extremes and classes", sign_instructions()},
        {"Approximate arithmetic", approximate_instructions()},
        {"Scalar conversion", convert_instructions()},
        {"Packed and short formats", pack_instructions()},
        {"Video", video_instructions()},
    };
}

std::vector<Form> forms_of(const Instruction& instruction) {
    const ParsedInstruction parsed{instruction};
    std::vector<Form> forms;
    for (const std::string& opcode : parsed.syntax.opcodes()) {
        const Modifiers modifiers = decode_modifiers(Opcode{opcode});
        Form form{.opcode = opcode,
                  .operand_count = parsed.operand_count,
                  .ends_with_lut = parsed.sources.back() == "lut",
                  .routine = parsed.select(modifiers)};
        for (auto word : parsed.results) form.results.push_back(type_of_operand(word, modifiers));
        for (auto word : parsed.sources) form.sources.push_back(type_of_operand(word, modifiers));
        forms.push_back(std::move(form));
    }
    return forms;
}

}  // namespace values

std::optional<ValueOp> find_value_op(std::string_view opcode, int operand_count) {
    static const values::InstructionIndex index = values::index_by_mnemonic();
    const auto candidates = index.find(opcode.substr(0, opcode.find('.')));
    if (candidates == index.end()) return std::nullopt;

    const values::Opcode parts{opcode};
    for (const values::ParsedInstruction& instruction : candidates->second) {
        if (instruction.operand_count == operand_count && instruction.syntax.matches(parts)) {
            return values::make_value_op(instruction, values::decode_modifiers(parts));
        }
    }
    return std::nullopt;
}

}  // namespace miscue::simulator::ptx
