// The values that a probe's registers start with. The record depends on every one of them.
#pragma once

#include <cstdint>
#include <vector>

#include "simulator/sass/syntax/statement.hpp"

namespace miscue::sass_probes {

using simulator::sass::Kind;
using simulator::sass::Statement;

/// A word of each thread's memory, which is loaded before the instruction and stored after it.
struct Slot {
    /// A register; or, as `predicate` and `uniform_predicate`, all seven of that kind.
    Kind kind = Kind::general;
    unsigned number = 0;

    bool operator==(const Slot&) const = default;
};

struct Operands {
    std::vector<Slot> slots;
    std::vector<std::uint32_t> words;  ///< By thread, and then by slot.
    std::uint64_t constant = 0;

    [[nodiscard]] std::size_t threads() const { return words.size() / slots.size(); }
};

inline constexpr unsigned block_threads = 128;

/// The slots are each register that is named and the one behind it, and then the predicates.
Operands operands_of(const Statement& statement);

bool is_approximate(const Statement& statement);

}  // namespace miscue::sass_probes
