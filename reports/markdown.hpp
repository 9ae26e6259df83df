// Other people's text inside Markdown, from where it cannot break out.
#pragma once

#include <string>
#include <string_view>

namespace miscue {

/// A code block, whose fence is longer than any in the text.
std::string fenced(std::string_view text, std::string_view language = "text");

/// For a sentence or a table's cell: one line, in which only `code spans` are markup.
std::string inline_markdown(std::string_view text);

/// The text on one line as a code span, whatever backticks it holds. Nothing for no text.
std::string code_span(std::string_view text);

/// For the rest of a line on a page where addresses, `@names` and `#numbers` turn into links: plain
/// words stay, and every other word becomes a code span, as `quoted parts` do.
std::string inert_markdown(std::string_view text);

/// What `code_span` gave, made fit for a table.
std::string table_cell(std::string_view span);

}  // namespace miscue
