// The interpreter. All threads take each step together, under a mask. A program with no race gives
// the same result under any schedule, so this one will do.
#pragma once

#include <array>
#include <bit>
#include <cstdint>
#include <vector>

#include "fuzz/language/oracle/memory.hpp"
#include "fuzz/language/oracle/oracle.hpp"

namespace miscue::fuzz {

class LockStep {
public:
    static constexpr std::size_t max_threads = 256;

    LockStep(const Tree& tree, Repairs* repairs, std::map<std::uint32_t, Observed>* observed)
        : tree_(tree), repairs_(repairs), observed_(observed), memory_(tree) {}

    /// Throws a `Refusal`.
    FinalCells run();

private:
    using Threads = std::vector<std::uint16_t>;    ///< Those that take a step, in no order.
    using Values = std::array<Bits, max_threads>;  ///< By thread; set only for those that step.

    static Reference reference_in(Bits bits) { return std::bit_cast<Reference>(bits); }
    static Bits bits_of(Reference reference) { return std::bit_cast<Bits>(reference); }
    [[nodiscard]] unsigned cells_of(const Node& node) const {
        return tree_.shapes[node.shape].cells;
    }

    // expressions.cpp
    /// An aggregate's value is a reference to it.
    void evaluate(const Node& node, const Threads& threads, Values& out);
    void locate(const Node& place, const Threads& threads, Values& out, bool may_be_end = false);
    void load(const Node& place, const Threads& threads, Values& out);
    void compute(const Node& node, const Threads& threads, Values& out);
    /// Records the repair, and gives the operation to go on with, if there is one.
    const Operation* mend(const Node& node, const Threads& offenders);
    /// Whether the generator would rather do without these threads' inputs.
    bool give_up(const Threads& offenders, std::size_t limit);
    /// Leaves the threads for which the condition holds, and returns the others.
    Threads split(const Node& condition, Threads& threads);
    void observe(const Node& node, const Threads& threads, const Values& values);
    void count_step();

    // statements.cpp
    /// Leaves the threads that reach the statement's end.
    void execute(const Node& node, Threads& threads);
    void initialise(VariableId variable, unsigned cell, unsigned bits, const Node& value,
                    const Threads& threads);
    void assign(const Values& places, unsigned bits, const Node& value, const Threads& threads);
    void copy_bytes(const Node& node, const Threads& threads);
    void choose_arm(const Node& node, Threads& threads);
    void repeat(const Node& node, Threads& threads);
    void call(const Node& node, const Threads& threads);

    // collectives.cpp
    void synchronise(Reach reach, const Threads& threads);
    void cooperate(const Node& node, const Threads& threads, Values& out);
    void update_atomically(const Node& node, const Threads& threads);

    const Tree& tree_;
    Repairs* repairs_;
    std::map<std::uint32_t, Observed>* observed_;
    CellMemory memory_;
    std::size_t steps_ = 0;
    const Function* function_ = nullptr;
    Threads left_;       ///< By `break`, from the innermost loop or switch.
    Threads continued_;  ///< By `continue`.
};

}  // namespace miscue::fuzz
