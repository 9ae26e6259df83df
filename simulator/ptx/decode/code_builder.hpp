// Collects the ops of one function, then orders its blocks and gives its registers rows.
#pragma once

#include <cstdint>
#include <initializer_list>
#include <map>
#include <span>
#include <vector>

#include "simulator/ptx/execute/program.hpp"

namespace miscue::simulator::ptx {

/// Operands, from braces or from a vector.
struct Operands : std::span<const Operand> {
    Operands() = default;
    Operands(std::initializer_list<Operand> list) : span(list.begin(), list.size()) {}
    Operands(const std::vector<Operand>& list) : span(list) {}
};

/// Each distinct literal gets one row of the constant bank.
class ConstantPool {
public:
    explicit ConstantPool(Program& program) : program_(program) {}

    Operand uniform(const OperandType& type, std::uint64_t bits);
    Operand add(const Words& row);

private:
    Program& program_;
    std::map<std::pair<Row, std::uint64_t>, std::uint32_t> offsets_;
};

Operand operand_of(const OperandType& type, Bank bank, std::uint32_t offset);

class CodeBuilder {
public:
    /// Registers and labels below these counts are the function's own.
    CodeBuilder(Program& program, std::size_t register_count, std::size_t label_count);

    Operand new_register(const OperandType& type);
    std::uint32_t new_label();
    void place(std::uint32_t label);

    /// What is emitted from now on belongs to a new instruction.
    void begin_instruction(const Location& location);

    // A reference that these give is valid until the next op is emitted.
    Op& emit(Handler handler, Operands results, Operands sources);
    /// An op after which other lanes and warps may run before the next op does.
    Op& emit_pause(Handler handler, Operands sources);
    /// An op that goes to one of the labels, or to none.
    Op& emit_transfer(Handler handler, Operands sources, std::span<const std::uint32_t> labels);

    /// Appends the code to the program. The last op must have been a transfer.
    void finish(Routine& routine);

private:
    struct BasicBlock {
        std::uint32_t first_op;
        std::uint32_t first_target;
    };

    void begin_block();
    std::uint32_t allocate_registers();

    Program& program_;
    std::size_t first_target_;
    std::uint32_t register_count_;
    std::vector<Op> ops_;
    std::vector<std::uint32_t> run_ends_;  ///< One past each pause or transfer.
    std::vector<BasicBlock> blocks_;
    std::vector<std::uint32_t> label_blocks_;
    bool in_block_ = false;
    Site site_ = 0;
    std::uint32_t weight_ = 0;
};

}  // namespace miscue::simulator::ptx
