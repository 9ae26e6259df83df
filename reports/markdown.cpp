#include "reports/markdown.hpp"

#include <algorithm>
#include <cctype>

#include <fmt/core.h>

#include "base/support/text.hpp"

namespace miscue {
namespace {

/// GitHub's renderer knows no span with more than 80 backticks, so longer runs get a space.
std::string quotable(std::string_view text) {
    const std::string run(64, '`');
    return replaced(printable(text), run, run + ' ');
}

std::size_t longest_run_of_backticks(std::string_view text) {
    std::size_t longest = 0;
    std::size_t run = 0;
    for (const char c : text) {
        run = c == '`' ? run + 1 : 0;
        longest = std::max(longest, run);
    }
    return longest;
}

bool is_inert_word(std::string_view word) {
    if (word.ends_with(':')) word.remove_suffix(1);
    const auto is_inert = [](unsigned char c) {
        return c >= 0x80 || std::isalnum(c) != 0 || contains(".,;()'\"%+-/", std::string(1, c));
    };
    return std::ranges::all_of(word, is_inert) && !contains(lower_case(word), "www.");
}

/// The sentence's own bracket stays outside.
std::string word_as_code(std::string_view word) {
    if (word.starts_with('(') && !contains(word, ")"))
        return fmt::format("({}", code_span(word.substr(1)));
    if (word.ends_with(')') && !contains(word, "("))
        return code_span(word.substr(0, word.size() - 1)) + ')';
    return code_span(word);
}

}  // namespace

std::string fenced(std::string_view text, std::string_view language) {
    std::string body = quotable(without(text, "\r"));
    if (!body.ends_with('\n')) body += '\n';
    const std::string fence(std::max<std::size_t>(longest_run_of_backticks(body), 2) + 1, '`');
    return fmt::format("{0}{1}\n{2}{0}\n", fence, language, body);
}

std::string inline_markdown(std::string_view text) {
    const bool has_spans = std::ranges::count(text, '`') % 2 == 0 && !contains(text, "``");
    std::string line;
    bool in_span = false;
    for (const char c : printable(text)) {
        if (c == '`' && has_spans) {
            in_span = !in_span;
        } else if (c == '|' || (!in_span && contains("`<*[\\~", std::string_view(&c, 1)))) {
            line += '\\';
        }
        line += c == '\n' ? ' ' : c;
    }
    return line;
}

std::string code_span(std::string_view text) {
    const std::string line = replaced(quotable(text), "\n", " ");
    if (line.empty()) return {};
    const std::size_t longest = longest_run_of_backticks(line);
    return fmt::format("{0}{1}{2}{1}{0}", std::string(longest + 1, '`'), longest > 0 ? " " : "",
                       line);
}

std::string inert_markdown(std::string_view text) {
    const std::string line = replaced(replaced(printable(text), "\n", " "), "\t", " ");
    Words words;
    for (std::string_view rest = trim(line); !rest.empty();) {
        const std::size_t quote_end = rest.starts_with('`') ? rest.find('`', 1) : 0;
        const bool quoted = quote_end != std::string_view::npos && quote_end > 1;
        const std::string_view word = rest.substr(0, rest.find(' ', quoted ? quote_end : 0));
        rest = trim(rest.substr(word.size()));
        if (quoted && is_inert_word(word.substr(quote_end + 1))) {
            words.emplace_back(word);
        } else {
            words.push_back(is_inert_word(word) ? std::string(word) : word_as_code(word));
        }
    }
    return join(words, " ");
}

std::string table_cell(std::string_view span) {
    // Renderers disagree on whether a backslash can escape the one that escapes a pipe.
    return replaced(replaced(span, "\\|", "\\ |"), "|", "\\|");
}

}  // namespace miscue
