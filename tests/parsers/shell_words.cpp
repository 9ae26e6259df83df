#include "runner/program/shell_words.hpp"
#include "runner/program/options.hpp"
#include "tests/parsers/parser.hpp"

namespace miscue::parsers {
namespace {

bool read_shell_words(std::string_view text) {
    const std::vector<std::string_view> lines = split(text, '\n');
    for (const Words& words : {shell_words(text), Words(lines.begin(), lines.end())}) {
        require_that(shell_words(shell_command(words)) == words, "quoted words come back");
    }
    for (const std::string& item : list_items(text)) {
        require_that(list_items(as_list_item(item)) == Words{item}, "a list's item comes back");
    }
    return true;
}

Words shell_word_seeds() {
    return {R"(nvcc -DNAME="\"a b\"" '-I/it'\''s here' -Xcompiler=-Wall,"-Wl,-z",a\,b x\ y.cu)",
            "cd \"$HOME/a\\\\b\" && nvcc \\\n\t-c `x`.cu\r\n"};
}

}  // namespace

const Parser shell_word_parser{"shell-words", read_shell_words, shell_word_seeds, true};

}  // namespace miscue::parsers
