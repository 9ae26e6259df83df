// The table of value instructions. Each `*_ops.cpp` holds one group of rows and their functions.
#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "simulator/core/vector_target.hpp"
#include "simulator/ptx/values/modifiers.hpp"
#include "simulator/ptx/values/value_op.hpp"

namespace miscue::simulator::ptx::values {

/// One function over 32 lanes, compiled for any host and for hosts with 256-bit vectors and FMA.
struct Routine {
    ValueFunction portable = nullptr;
    ValueFunction vector = nullptr;
    bool approximate = false;
};

/// `portable` or `vector`, for a routine that is built from others.
using Variant = ValueFunction Routine::*;

struct Instruction {
    std::string_view syntax;  ///< See `Syntax`.
    /// Results, `<-`, then sources. Each is the name of a type; `A`, `B` or `C` for the opcode's
    /// first, second or third type; `2A` for twice the width of `A`; `carry` for the carry flag;
    /// `|pred` for the second result of `setp`; or `lut` for a literal truth table.
    std::string_view operands;
    Routine (*select)(Modifiers) = nullptr;
    std::string_view target;  ///< The first architecture that has it, if sm_90 does not.
};

std::span<const Instruction> integer_instructions();
std::span<const Instruction> carry_instructions();
std::span<const Instruction> bit_instructions();
std::span<const Instruction> compare_instructions();
std::span<const Instruction> float_instructions();
std::span<const Instruction> sign_instructions();
std::span<const Instruction> approximate_instructions();
std::span<const Instruction> convert_instructions();
std::span<const Instruction> pack_instructions();
std::span<const Instruction> video_instructions();

struct InstructionGroup {
    std::string_view title;
    std::span<const Instruction> instructions;
};

std::vector<InstructionGroup> instruction_groups();

/// One spelling of a row: a choice of types and modifiers.
struct Form {
    std::string opcode;
    int operand_count = 0;
    std::vector<Type> results;  ///< As in `ValueOp`, so with the carry flag.
    std::vector<Type> sources;
    bool ends_with_lut = false;
    Routine routine;
};

std::vector<Form> forms_of(const Instruction& instruction);

}  // namespace miscue::simulator::ptx::values
