#include "simulator/ptx/syntax/lexer.hpp"

#include <algorithm>
#include <array>

#include <fmt/core.h>

#include "simulator/ptx/simulate.hpp"

namespace miscue::simulator::ptx {
namespace {

enum class CharacterClass : std::uint8_t {
    invalid,
    blank,
    symbol,
    quote,
    percent,
    dot,
    letter,
    digit
};

constexpr auto character_classes = [] {
    std::array<CharacterClass, 256> classes{};
    const auto set = [&](std::string_view characters, CharacterClass value) {
        for (const char character : characters) classes[character] = value;
    };
    set(" \t\r\n\f\v", CharacterClass::blank);
    set("{}[]()<>,;:=+-*/&|^~!@", CharacterClass::symbol);
    set("\"", CharacterClass::quote);
    set("%", CharacterClass::percent);
    set(".", CharacterClass::dot);
    set("abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ_$", CharacterClass::letter);
    set("0123456789", CharacterClass::digit);
    return classes;
}();

CharacterClass class_of(char character) {
    return character_classes[static_cast<unsigned char>(character)];
}

}  // namespace

void throw_syntax_error(std::uint32_t line, std::string_view what) {
    throw SyntaxError(fmt::format("line {}: {}", line, what));
}

Lexer::Lexer(std::string_view text)
    : next_(text.data()), end_(text.data() + text.size()), taken_end_(text.data()) {
    advance();
}

void Lexer::expect(char symbol) {
    if (!accept(symbol)) fail_expecting(fmt::format("`{}`", symbol));
}

std::string_view Lexer::expect(Token::Kind kind, std::string_view what) {
    if (!at(kind)) fail_expecting(what);
    return take().text;
}

void Lexer::fail_expecting(std::string_view what) const {
    if (at(Token::Kind::end)) fail(fmt::format("expected {}, but the file ends", what));
    fail(fmt::format("expected {}, not `{}`", what, token_.text.substr(0, 60)));
}

void Lexer::skip_braces() {
    if (!at('{')) fail_expecting("`{`");
    const std::string_view rest(next_, end_);
    skip_to(next_ + std::min(rest.find('}'), rest.size()));
    advance();
    expect('}');
}

void Lexer::skip_to(const char* place) {
    line_ += static_cast<std::uint32_t>(std::count(next_, place, '\n'));
    next_ = place;
}

void Lexer::skip_blanks() {
    while (next_ != end_) {
        if (class_of(*next_) == CharacterClass::blank) {
            line_ += *next_++ == '\n' ? 1 : 0;
            continue;
        }
        if (*next_ != '/') return;
        const std::string_view rest(next_, end_);
        if (rest.starts_with("//")) {
            next_ += std::min(rest.find('\n'), rest.size());
        } else if (rest.starts_with("/*")) {
            const std::size_t close = rest.find("*/", 2);
            if (close == std::string_view::npos) throw_syntax_error(line_, "a comment never ends");
            skip_to(next_ + close + 2);
        } else {
            return;
        }
    }
}

void Lexer::advance() {
    taken_end_ = next_;
    skip_blanks();
    token_.line = line_;
    if (next_ == end_) {
        token_ = {Token::Kind::end, {}, line_};
        return;
    }
    const char* start = next_++;
    switch (class_of(*start)) {
        case CharacterClass::symbol:
            token_.kind = Token::Kind::symbol;
            if ((*start == '<' || *start == '>') && next_ != end_ && *next_ == *start) ++next_;
            break;
        case CharacterClass::percent:
        case CharacterClass::letter:
            token_.kind = Token::Kind::word;
            scan_name(true);
            break;
        case CharacterClass::dot:
            token_.kind = Token::Kind::directive;
            scan_name(false);
            break;
        case CharacterClass::digit:
            token_.kind = Token::Kind::number;
            scan_number();
            break;
        case CharacterClass::quote: return scan_string();
        default: fail(fmt::format("stray byte {:#04x}", static_cast<unsigned char>(*start)));
    }
    token_.text = {start, next_};
}

void Lexer::scan_name(bool with_dots) {
    const CharacterClass least = with_dots ? CharacterClass::dot : CharacterClass::letter;
    const char* place = next_;
    for (;; place += 2) {
        while (place != end_ && class_of(*place) >= least) ++place;
        if (end_ - place < 2 || place[0] != ':' || place[1] != ':') break;
    }
    next_ = place;
}

void Lexer::scan_number() {
    const char* start = next_ - 1;
    while (next_ != end_ && class_of(*next_) >= CharacterClass::dot) ++next_;
    if (next_ == end_ || (*next_ != '+' && *next_ != '-')) return;
    const std::string_view text(start, next_);
    const bool before_exponent = (text.ends_with('e') || text.ends_with('E')) &&
                                 text.find_first_not_of("0123456789.") == text.size() - 1;
    if (!before_exponent) return;
    ++next_;
    while (next_ != end_ && class_of(*next_) == CharacterClass::digit) ++next_;
}

void Lexer::scan_string() {
    const char* start = next_;
    while (next_ != end_ && *next_ != '"' && *next_ != '\n') {
        next_ += *next_ == '\\' && end_ - next_ > 1 ? 2 : 1;
    }
    if (next_ == end_ || *next_ != '"') fail("a string never ends");
    token_.kind = Token::Kind::string;
    token_.text = {start, next_++};
}

}  // namespace miscue::simulator::ptx
