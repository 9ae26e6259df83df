#pragma once

#include <cstdint>
#include <string_view>

namespace miscue::simulator::ptx {

struct Token {
    enum class Kind : std::uint8_t {
        word,       ///< A name or an opcode, with its dots: `%tid.x`, `ld.shared::cta.u32`.
        directive,  ///< `.reg`; it ends at the next dot.
        number,
        string,  ///< Without its quotes.
        symbol,
        end,
    };

    Kind kind = Kind::end;
    std::string_view text;
    std::uint32_t line = 1;
};

[[noreturn]] void throw_syntax_error(std::uint32_t line, std::string_view what);

/// Reads tokens one ahead. Every failure throws `SyntaxError`.
class Lexer {
public:
    explicit Lexer(std::string_view text);

    [[nodiscard]] const Token& peek() const { return token_; }
    [[nodiscard]] bool at(Token::Kind kind) const { return token_.kind == kind; }
    [[nodiscard]] bool at(char symbol) const {
        return at(Token::Kind::symbol) && token_.text.front() == symbol;
    }
    [[nodiscard]] bool at(std::string_view text) const {
        return token_.text == text && !at(Token::Kind::string);
    }

    Token take() {
        const Token taken = token_;
        advance();
        return taken;
    }
    template <class What>
    bool accept(What what) {
        if (!at(what)) return false;
        advance();
        return true;
    }
    void expect(char symbol);
    /// `what` names the token for the error: `a name`.
    std::string_view expect(Token::Kind kind, std::string_view what);
    /// Passes over a `{ ... }` that nests nothing, without reading its tokens.
    void skip_braces();

    /// The text from the start of `first` to the end of the last token taken.
    [[nodiscard]] std::string_view text_from(const Token& first) const {
        return {&first.text.front(), taken_end_};
    }

    [[noreturn]] void fail(std::string_view what) const { throw_syntax_error(token_.line, what); }
    [[noreturn]] void fail_expecting(std::string_view what) const;

private:
    void advance();
    void skip_blanks();
    void skip_to(const char* place);
    void scan_name(bool with_dots);
    void scan_number();
    void scan_string();

    const char* next_;
    const char* end_;
    const char* taken_end_;
    std::uint32_t line_ = 1;
    Token token_;
};

}  // namespace miscue::simulator::ptx
