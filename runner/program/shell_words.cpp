#include "runner/program/shell_words.hpp"

#include <cctype>

namespace miscue {

Words shell_words(std::string_view text) {
    Words words(1);
    char quote = 0;
    for (std::size_t i = 0; i < text.size(); ++i) {
        const char c = text[i];
        if (c == '\\' && quote != '\'' && i + 1 < text.size()) {
            if (quote != 0 && !contains("\"\\$`", text.substr(i + 1, 1))) words.back() += c;
            if (text[++i] != '\n') words.back() += text[i];
        } else if (c == quote) {
            quote = 0;
        } else if (quote == 0 && (c == '"' || c == '\'')) {
            quote = c;
        } else if (quote == 0 && std::isspace(static_cast<unsigned char>(c)) != 0) {
            words.emplace_back();
        } else {
            words.back() += c;
        }
    }
    std::erase(words, "");
    return words;
}

}  // namespace miscue
