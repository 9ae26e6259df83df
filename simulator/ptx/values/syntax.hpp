// Opcodes, and the patterns by which the instruction table describes them.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "simulator/ptx/values/type.hpp"

namespace miscue::simulator::ptx::values {

std::vector<std::string_view> split_at(char separator, std::string_view text);

/// An opcode cut at its dots. It refers to the text that it was made from.
struct Opcode {
    explicit Opcode(std::string_view text);

    std::string_view mnemonic;
    std::vector<std::string_view> modifiers;
    std::vector<Type> types;
};

/// A pattern such as `add [rn|rz] [ftz] f32|f64`: a mnemonic, then groups of alternatives, those
/// in brackets optional. Like ptxas, it takes modifiers in any order, and types in the given one.
class Syntax {
public:
    explicit Syntax(std::string_view pattern);

    [[nodiscard]] std::string_view mnemonic() const { return mnemonic_; }
    [[nodiscard]] bool matches(const Opcode& opcode) const;
    /// Every opcode that matches, spelt in the pattern's order.
    [[nodiscard]] std::vector<std::string> opcodes() const;

private:
    struct Group {
        std::vector<std::string_view> alternatives;
        bool optional = false;
        bool names_type = false;
    };

    std::string_view mnemonic_;
    std::vector<Group> groups_;
    std::vector<std::uint64_t> type_sets_;  ///< For each group of types, a bit for each `Type`.
};

}  // namespace miscue::simulator::ptx::values
