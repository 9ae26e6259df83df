#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include "simulator/ptx/syntax/lexer.hpp"
#include "simulator/ptx/syntax/scopes.hpp"
#include "simulator/ptx/syntax/tree.hpp"

namespace miscue::simulator::ptx {

/// Reads the operands of one function into its `terms`.
class OperandParser {
public:
    OperandParser(Lexer& lexer, Tree& tree, Function& function, Scopes& scopes)
        : lexer_(lexer), tree_(tree), function_(function), scopes_(scopes) {}

    /// Only in a call do parentheses make a list.
    Argument parse_argument(bool in_call);
    /// Terms with commas between them.
    Argument parse_list();
    /// Gives the labels and module-level names their meaning, once the body has ended.
    void resolve_names();

private:
    struct PendingName {
        std::uint32_t term;
        std::uint32_t scope;
        Token name;
    };

    void parse_term();
    void parse_name(bool negated);
    void parse_address();
    [[nodiscard]] std::uint32_t next_term() const {
        return static_cast<std::uint32_t>(function_.terms.size());
    }

    Lexer& lexer_;
    Tree& tree_;
    Function& function_;
    Scopes& scopes_;
    std::vector<PendingName> pending_;
};

}  // namespace miscue::simulator::ptx
