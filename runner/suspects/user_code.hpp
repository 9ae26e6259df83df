#pragma once

#include <cstddef>
#include <functional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "base/launch/launch.hpp"
#include "base/tokens/tokens.hpp"

namespace miscue {

using Lines = std::set<SourcePlace>;

/// The user's part of preprocessed text, as tokens. So macros are expanded, and what `#if` leaves
/// out is gone.
class UserCode {
public:
    /// Gives the real path of a file that is the user's, and an empty one for others.
    using FileSorter = std::function<std::string(const std::string&)>;

    /// Tokens from `begin` up to `end`.
    struct Span {
        std::size_t begin = 0;
        std::size_t end = 0;

        [[nodiscard]] bool holds(std::size_t index) const { return begin <= index && index < end; }
    };

    /// A definition with its head. Lambdas and local classes are part of it.
    struct Function : Span {
        bool is_for_host = true;
    };

    UserCode(std::string_view preprocessed, const FileSorter& users_path);
    UserCode(const UserCode&) = delete;
    UserCode& operator=(const UserCode&) = delete;

    [[nodiscard]] const std::vector<Token>& tokens() const { return tokens_; }
    [[nodiscard]] std::size_t size() const { return tokens_.size(); }

    /// With the directives that preprocessing leaves, which the tokens lack.
    [[nodiscard]] const std::string& text() const { return text_; }

    /// Empty past either end.
    [[nodiscard]] std::string_view at(std::size_t index) const {
        return index < tokens_.size() ? tokens_[index].text : "";
    }

    [[nodiscard]] bool is_word(std::size_t index) const {
        return index < tokens_.size() && tokens_[index].kind == Token::Kind::word;
    }

    [[nodiscard]] std::size_t partner(std::size_t bracket) const {
        return matching_bracket(tokens_, bracket);
    }

    [[nodiscard]] const SourcePlace& place_of(std::size_t index) const;
    [[nodiscard]] std::vector<std::size_t> tokens_on(const SourcePlace& place) const;
    [[nodiscard]] bool touches(Span span, const Lines& lines) const;

    /// Null outside any function.
    [[nodiscard]] const Function* function_at(std::size_t index) const;

private:
    void find_functions();

    std::string text_;
    std::vector<SourcePlace> places_;  ///< Of each line of `text_`.
    std::vector<Token> tokens_;
    std::vector<Function> functions_;
};

}  // namespace miscue
