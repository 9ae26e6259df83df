#include "simulator/ptx/syntax/constants.hpp"

#include <bit>
#include <charconv>
#include <string>

#include "simulator/core/lanes.hpp"
#include "simulator/math/conversion.hpp"

namespace miscue::simulator::ptx {
namespace {

template <class T, class... Base>
bool read_whole(std::string_view text, T& value, Base... base) {
    const auto [end, error] = std::from_chars(text.begin(), text.end(), value, base...);
    return error == std::errc{} && end == text.end();
}

std::optional<Term> read_literal(std::string_view text) {
    const char prefix =
        text.size() > 2 && text[0] == '0' ? static_cast<char>(text[1] | 0x20) : '\0';
    Term term{.kind = Term::Kind::integer};
    if (prefix == 'f' || prefix == 'd') {
        term.kind = prefix == 'f' ? Term::Kind::f32 : Term::Kind::f64;
        const bool sized = text.size() == (prefix == 'f' ? 10 : 18);
        if (sized && read_whole(text.substr(2), term.value, 16)) return term;
        return std::nullopt;
    }
    std::string_view digits = text.substr(0, text.size() - (text.ends_with('U') ? 1 : 0));
    int base = text[0] == '0' ? 8 : 10;
    if (prefix == 'x' || prefix == 'b') {
        base = prefix == 'x' ? 16 : 2;
        digits.remove_prefix(2);
    }
    if (read_whole(digits, term.value, base)) return term;
    double real = 0;
    if (text.find_first_of(".eE") == std::string_view::npos || !read_whole(text, real)) {
        return std::nullopt;
    }
    return Term{.kind = Term::Kind::f64, .value = std::bit_cast<std::uint64_t>(real)};
}

Term parse_literal(Lexer& lexer) {
    if (!lexer.at(Token::Kind::number)) lexer.fail_expecting("a number");
    const auto literal = read_literal(lexer.peek().text);
    if (!literal) lexer.fail(in_backticks(lexer.peek().text.substr(0, 60)) + " is no number");
    lexer.take();
    return *literal;
}

/// As in C; 0 if the token is no binary operator.
int precedence_of(const Token& token) {
    if (token.kind != Token::Kind::symbol) return 0;
    switch (token.text.front()) {
        case '|': return 1;
        case '^': return 2;
        case '&': return 3;
        case '<':
        case '>': return token.text.size() == 2 ? 4 : 0;
        case '+':
        case '-': return 5;
        case '*':
        case '/': return 6;
        default: return 0;
    }
}

std::uint64_t apply_operator(const Lexer& lexer, char symbol, std::uint64_t a, std::uint64_t b) {
    const auto signed_a = static_cast<std::int64_t>(a);
    const auto signed_b = static_cast<std::int64_t>(b);
    switch (symbol) {
        case '|': return a | b;
        case '^': return a ^ b;
        case '&': return a & b;
        case '<': return b < 64 ? a << b : 0;
        case '>': return signed_a >> std::min<std::uint64_t>(b, 63);
        case '+': return a + b;
        case '-': return a - b;
        case '*': return a * b;
        default: break;
    }
    if (b == 0) lexer.fail("a constant is divided by zero");
    return signed_b == -1 ? -a : signed_a / signed_b;
}

std::uint64_t integer_of(const Lexer& lexer, const Term& term) {
    if (term.kind != Term::Kind::integer) lexer.fail("expected an integer, not a float");
    return term.value;
}

Term parse_expression(Lexer& lexer, int least_precedence, int depth);

Term parse_unary(Lexer& lexer, int depth) {
    constexpr int deepest = 64;
    if (depth > deepest) lexer.fail("an expression nests too deeply");
    if (lexer.at(Token::Kind::number)) return parse_literal(lexer);
    if (lexer.accept("WARP_SZ")) return {.kind = Term::Kind::integer, .value = warp_size};
    if (lexer.accept('(')) {
        const Term inner = parse_expression(lexer, 1, depth + 1);
        lexer.expect(')');
        return inner;
    }
    if (!lexer.at('-') && !lexer.at('+') && !lexer.at('~')) lexer.fail_expecting("an operand");
    const char symbol = lexer.take().text.front();
    Term term = parse_unary(lexer, depth + 1);
    if (symbol == '~') term.value = ~integer_of(lexer, term);
    if (symbol != '-') return term;
    if (term.kind == Term::Kind::integer) {
        term.value = -term.value;
    } else {
        term.value ^= (term.kind == Term::Kind::f32 ? math::f32 : math::f64).sign_bit();
    }
    return term;
}

Term parse_expression(Lexer& lexer, int least_precedence, int depth) {
    Term left = parse_unary(lexer, depth);
    for (int precedence = 0; (precedence = precedence_of(lexer.peek())) >= least_precedence;) {
        const char symbol = lexer.take().text.front();
        const Term right = parse_expression(lexer, precedence + 1, depth + 1);
        left.value =
            apply_operator(lexer, symbol, integer_of(lexer, left), integer_of(lexer, right));
    }
    return left;
}

}  // namespace

Term parse_constant(Lexer& lexer) {
    return parse_expression(lexer, 1, 0);
}

std::uint64_t parse_integer(Lexer& lexer) {
    return integer_of(lexer, parse_constant(lexer));
}

std::uint32_t parse_count(Lexer& lexer) {
    const std::uint64_t count = integer_of(lexer, parse_literal(lexer));
    if (count > ~0U) lexer.fail("a number needs more than 32 bits");
    return static_cast<std::uint32_t>(count);
}

std::uint64_t parse_offset(Lexer& lexer) {
    return lexer.at('+') || lexer.at('-') ? parse_integer(lexer) : 0;
}

std::optional<std::uint64_t> literal_bits(const Term& literal, unsigned bits, bool is_float) {
    if (literal.kind == Term::Kind::integer) {
        if (is_float && literal.value != 0) return std::nullopt;
        return bits == 1 ? literal.value != 0 : literal.value & low_bits<std::uint64_t>(bits);
    }
    if (bits != 32 && bits != 64) return std::nullopt;
    const math::Format from = literal.kind == Term::Kind::f32 ? math::f32 : math::f64;
    const math::Format to = bits == 32 ? math::f32 : math::f64;
    return from == to ? literal.value : math::convert(to, from, literal.value, {});
}

}  // namespace miscue::simulator::ptx
