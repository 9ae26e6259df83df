// Runs a program as its source reads, and refuses whatever is undefined or unclear.
#pragma once

#include <cstdint>
#include <map>
#include <string_view>
#include <vector>

#include "fuzz/language/tree/tree.hpp"

namespace miscue::fuzz {

/// What an output holds before the kernel writes it.
inline constexpr std::uint8_t poison_byte = 0xA5;

/// The values that an expression had in each thread.
struct Observed {
    std::vector<bool> seen;
    Cells first;
    Cells last;
};

/// Lets a run go on past what the generator can mend.
struct Repairs {
    /// How many threads may be given up to keep an operation as it is: one that has a total form,
    /// and any other. Their inputs must then be replaced.
    std::size_t to_keep_partial = 0;
    std::size_t at_most = 0;

    std::vector<bool> given_up;
    std::size_t given_up_count = 0;
    /// For each node at fault, its total form; or null if it must go.
    std::map<std::uint32_t, const Operation*> changes;
};

struct Evaluation {
    std::string_view refusal;  ///< Such as `race`; empty if the program is well defined.
    FinalCells cells;
};

/// `observed` gets an entry for each scalar expression that was evaluated, by its id.
Evaluation evaluate_program(const Tree& tree, Repairs* repairs = nullptr,
                            std::map<std::uint32_t, Observed>* observed = nullptr);

/// The bytes of one or more values, one after the other. Padding is zero.
Bytes bytes_of_cells(const Layout& layout, const Cells& cells);

}  // namespace miscue::fuzz
