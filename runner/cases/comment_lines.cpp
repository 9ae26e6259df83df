#include "runner/cases/comment_lines.hpp"

#include <algorithm>
#include <utility>

#include <fmt/core.h>

#include "base/support/encoding.hpp"
#include "base/support/error.hpp"
#include "base/tokens/tokens.hpp"

namespace miscue {
namespace {

constexpr std::string_view blanks = " \t";

/// Without a BOM, with `\n` for every line end, and with plain spaces for no-break ones.
std::string with_plain_spacing(std::string_view source) {
    constexpr std::string_view bom = "\xEF\xBB\xBF";
    constexpr std::string_view no_break_space = "\xC2\xA0";
    if (source.starts_with(bom)) source.remove_prefix(bom.size());
    std::string text;
    for (std::size_t i = 0; i < source.size(); ++i) {
        const std::string_view pair = source.substr(i, 2);
        text += pair == no_break_space ? ' ' : source[i] == '\r' ? '\n' : source[i];
        if (pair == no_break_space || pair == "\r\n") ++i;
    }
    return text;
}

CommentLine without_marks(const CommentLine& raw, bool in_block) {
    CommentLine line = raw.part(0);
    if (in_block && line.text.ends_with("*/")) line = line.part(0, line.text.size() - 2);
    return line.part(line.text.find_first_not_of("/*!"));
}

/// The quote that is open after `c`, or 0.
char quote_after(char open, char c) {
    if (open != 0) return c == open ? '\0' : open;
    return c == '"' || c == '\'' ? c : '\0';
}

}  // namespace

Words texts_of(const HeaderWords& words) {
    Words texts;
    for (const HeaderWord& word : words) texts.push_back(word.text);
    return texts;
}

std::string CommentLine::location() const {
    return fmt::format("{}:{}:{}", file, line, column);
}

CommentLine CommentLine::part(std::size_t start, std::size_t length) const {
    start = std::min(start, text.size());
    const std::string cut = text.substr(start, length);
    CommentLine piece = *this;
    piece.text = trim(cut);
    piece.column += start + std::min(cut.find_first_not_of(blanks), cut.size());
    return piece;
}

std::vector<CommentLine> CommentLine::pieces(std::string_view separators) const {
    std::vector<CommentLine> found;
    char quote = 0;
    for (std::size_t start = 0, i = 0; i <= text.size(); ++i) {
        if (i < text.size()) {
            quote = quote_after(quote, text[i]);
            if (quote != 0 || separators.find(text[i]) == std::string_view::npos) continue;
        }
        if (CommentLine piece = part(start, i - start); !piece.text.empty()) {
            found.push_back(std::move(piece));
        }
        start = i + 1;
    }
    return found;
}

HeaderWords CommentLine::words(std::string_view separators) const {
    HeaderWords found;
    for (const CommentLine& piece : pieces(separators)) {
        HeaderWord& word = found.emplace_back(HeaderWord{.location = piece.location()});
        if (contains(piece.text, "“") || contains(piece.text, "”")) {
            throw UsageError("curly quotes do not quote", "use `\"`", word.location);
        }
        char quote = 0;
        for (const char c : piece.text) {
            const char before = std::exchange(quote, quote_after(quote, c));
            if (before == quote) word.text += c;
        }
        if (quote != 0) {
            throw UsageError(fmt::format("the quote `{}` is not closed", quote),
                             "to keep a quote, put it between quotes of the other kind",
                             word.location);
        }
    }
    return found;
}

std::vector<CommentLine> comment_lines(std::string_view source, const std::string& file) {
    refuse_wide_text(source, file);
    const std::string text = with_plain_spacing(source);
    std::vector<CommentLine> lines;
    bool leads = true;
    for (const Token& token : tokenise(text)) {
        leads = leads && token.kind == Token::Kind::comment;
        if (token.kind != Token::Kind::comment) continue;
        CommentLine raw{.file = file,
                        .line = token.line,
                        .column = token.offset - text.rfind('\n', token.offset),
                        .leads = leads};
        for (std::size_t start = 0; start < token.text.size(); ++raw.line, raw.column = 1) {
            raw.text = token.text.substr(start, token.text.find('\n', start) - start);
            start += raw.text.size() + 1;
            raw.opens = lines.empty() || lines.back().line + 1 != raw.line;
            CommentLine line = without_marks(raw, token.text.starts_with("/*"));
            if (!line.text.empty()) lines.push_back(std::move(line));
        }
    }
    return lines;
}

std::optional<HeaderEntry> entry_of(const CommentLine& line) {
    const std::size_t colon = line.text.find(':');
    const std::string key = lower_case(line.part(0, colon).text);
    if (colon == std::string::npos || key.empty() ||
        key.find_first_not_of("abcdefghijklmnopqrstuvwxyz-_") != std::string::npos) {
        return std::nullopt;
    }
    return HeaderEntry{{key, line.location()}, line.part(colon + 1)};
}

}  // namespace miscue
