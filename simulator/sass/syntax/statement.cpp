#include "simulator/sass/syntax/statement.hpp"

#include <algorithm>
#include <array>
#include <charconv>

#include "simulator/core/stop.hpp"
#include "simulator/sass/syntax/listing.hpp"

namespace miscue::simulator::sass {
namespace {

bool is_digit(char c) {
    return c >= '0' && c <= '9';
}

bool is_word_character(char c) {
    return is_digit(c) || (c >= 'A' && c <= 'Z') || (c >= 'a' && c <= 'z') || c == '_';
}

struct RegisterKind {
    std::string_view prefix;
    Kind kind;
    char fixed_name;  ///< Of the last one.
    unsigned last;
};

constexpr std::array<RegisterKind, 5> register_kinds{{
    {"R", Kind::general, 'Z', zero_register},
    {"UR", Kind::uniform, 'Z', zero_uniform},
    {"P", Kind::predicate, 'T', true_predicate},
    {"UP", Kind::uniform_predicate, 'T', true_predicate},
    {"B", Kind::barrier, '\0', 15},
}};

class OperandParser {
public:
    explicit OperandParser(std::string_view text) : whole_(text), rest_(text) {}

    Operand parse() {
        if (is_real()) return {.kind = Kind::real};
        if (rest_.starts_with("0x") || rest_.starts_with("-0x")) {
            operand_.kind = Kind::integer;
            operand_.value = integer();
        } else if (accept("`(") && rest_.ends_with(')')) {
            return {.kind = Kind::label, .name = rest_.substr(0, rest_.size() - 1)};
        } else if (rest_.starts_with("32@lo(")) {
            return {.kind = Kind::low_address};
        } else if (rest_.starts_with("32@hi(")) {
            return {.kind = Kind::high_address};
        } else {
            decorated();
        }
        if (!rest_.empty()) refuse();
        return operand_;
    }

private:
    [[noreturn]] void refuse() const { throw NotModelled{"the operand " + in_backticks(whole_)}; }

    bool accept(std::string_view start) {
        if (!rest_.starts_with(start)) return false;
        rest_.remove_prefix(start.size());
        return true;
    }

    void expect(std::string_view start) {
        if (!accept(start)) refuse();
    }

    [[nodiscard]] bool is_real() const {
        std::string_view digits = rest_;
        if (digits.starts_with('-') || digits.starts_with('+')) digits.remove_prefix(1);
        return digits == "INF" || digits == "QNAN" || digits == "SNAN" ||
               (!digits.empty() && is_digit(digits.front()) &&
                digits.find_first_not_of("0123456789.e+-") == std::string_view::npos);
    }

    std::string_view word() {
        const std::string_view found(rest_.begin(),
                                     std::ranges::find_if_not(rest_, is_word_character));
        rest_.remove_prefix(found.size());
        return found;
    }

    std::uint64_t number_in(std::string_view digits, int base) const {
        std::uint64_t number = 0;
        const auto parsed = std::from_chars(digits.begin(), digits.end(), number, base);
        if (parsed.ec != std::errc{} || parsed.ptr != digits.end()) refuse();
        return number;
    }

    std::int64_t integer() {
        const bool negative = accept("-");
        expect("0x");
        const std::uint64_t magnitude = number_in(word(), 16);
        return static_cast<std::int64_t>(negative ? -magnitude : magnitude);
    }

    /// Has the kind `name` if the word is no register.
    [[nodiscard]] Operand register_named(std::string_view name) const {
        for (const auto& [prefix, kind, fixed_name, last] : register_kinds) {
            if (!name.starts_with(prefix) || name.size() == prefix.size()) continue;
            const std::string_view digits = name.substr(prefix.size());
            if (digits.size() == 1 && digits.front() == fixed_name) return {kind, last};
            if (!is_digit(digits.front())) continue;
            const std::uint64_t number = number_in(digits, 10);
            if (number > last) refuse();
            return {kind, static_cast<unsigned>(number)};
        }
        return {};
    }

    void selectors() {
        while (accept(".")) {
            const std::string_view selector = word();
            if (selector == "reuse") continue;  // A hint to the operand cache.
            if (selector.empty() || !operand_.selector.empty()) refuse();
            operand_.selector = selector;
        }
    }

    void address_terms() {
        AddressTerms& terms = operand_.address;
        do {
            if (rest_.starts_with("0x") || rest_.starts_with('-')) {
                operand_.value = integer();
                break;
            }
            const Operand term = register_named(word());
            if (term.kind == Kind::general && !terms.general) {
                terms.general = term.number;
                if (accept(".")) terms.form = word();
            } else if (term.kind == Kind::uniform && !terms.uniform) {
                terms.uniform = term.number;
            } else {
                refuse();
            }
        } while (accept("+"));
        expect("]");
    }

    void bare() {
        if (accept("c[")) {
            constexpr std::uint64_t banks = 32;
            const auto bank = static_cast<std::uint64_t>(integer());
            if (bank >= banks || !(accept("][") || accept("] ["))) refuse();
            operand_.kind = Kind::constant;
            operand_.number = static_cast<unsigned>(bank);
            return address_terms();
        }
        if (accept("desc[")) {
            const Operand descriptor = register_named(word());
            if (descriptor.kind != Kind::uniform || !accept("]") || !rest_.starts_with('['))
                refuse();
            operand_.address.descriptor = descriptor.number;
        }
        if (accept("[")) {
            operand_.kind = Kind::memory;
            return address_terms();
        }
        const std::string_view name = word();
        const Operand named = register_named(name);
        if (name.empty()) refuse();
        operand_.kind = named.kind;
        operand_.number = named.number;
        if (named.kind == Kind::name) operand_.name = name;
    }

    void decorated() {
        operand_.negated = accept("-");
        operand_.inverted = accept("~") || accept("!");
        operand_.absolute = accept("|");
        bare();
        selectors();
        if (operand_.absolute) expect("|");
        selectors();
    }

    std::string_view whole_;
    std::string_view rest_;
    Operand operand_;
};

/// Commas and spaces part operands, except within one: `c[0x0] [0x8]`, `32@lo((f + .L_x_0@srel))`.
std::string_view take_token(std::string_view& text) {
    std::size_t end = 0;
    for (int depth = 0; end < text.size(); ++end) {
        const char c = text[end];
        depth += (c == '(' ? 1 : 0) - (c == ')' ? 1 : 0);
        const bool joins = c == ' ' && end > 0 && text.substr(end - 1).starts_with("] [");
        if (depth == 0 && (c == ',' || c == ' ') && !joins) break;
    }
    const std::string_view token = text.substr(0, end);
    text = stripped(text.substr(end));
    if (text.starts_with(',')) text = stripped(text.substr(1));
    return token;
}

}  // namespace

Statement parse_statement(std::string_view text) {
    Statement statement;
    if (text.starts_with('@')) statement.guard = OperandParser(take_token(text).substr(1)).parse();
    statement.mnemonic = take_token(text);
    std::size_t dot = statement.mnemonic.find('.');
    statement.opcode = statement.mnemonic.substr(0, dot);
    while (dot != std::string_view::npos) {
        const std::size_t start = dot + 1;
        dot = statement.mnemonic.find('.', start);
        statement.suffixes.push_back(statement.mnemonic.substr(start, dot - start));
    }
    constexpr std::size_t most_operands = 8;
    statement.operands.reserve(most_operands);
    while (!text.empty()) {
        if (statement.operands.size() == most_operands) throw NotModelled{"a further operand"};
        statement.operands.push_back(OperandParser(take_token(text)).parse());
    }
    return statement;
}

}  // namespace miscue::simulator::sass
