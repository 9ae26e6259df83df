#include "runner/cases/source_limits.hpp"

#include <algorithm>
#include <vector>

#include <fmt/core.h>

#include "base/support/error.hpp"
#include "base/support/files.hpp"
#include "base/support/text.hpp"
#include "base/tokens/tokens.hpp"

namespace miscue {
namespace {

/// The line that opens a pair of brackets with too many levels in it; 0 if there is none. Brackets
/// that never close do not count, since each branch of an `#if` may open the same one.
unsigned line_that_nests_too_deeply(std::string_view text) {
    struct OpenBracket {
        unsigned line;
        std::size_t levels;
    };
    std::vector<OpenBracket> open;
    for (const Token& token : tokenise(text)) {
        if (token.kind != Token::Kind::punctuation) continue;
        if (contains("([{", token.text)) {
            open.push_back({token.line, 1});
        } else if (contains(")]}", token.text) && !open.empty()) {
            const OpenBracket closed = open.back();
            open.pop_back();
            if (closed.levels > deepest_brackets) return closed.line;
            if (!open.empty()) open.back().levels = std::max(open.back().levels, closed.levels + 1);
        }
    }
    return 0;
}

}  // namespace

void require_within_limits(const fs::path& source) {
    std::error_code error;
    const std::uintmax_t size = fs::file_size(source, error);
    if (error) return;
    if (size > most_source_bytes) {
        throw UsageError(fmt::format("`{}` is larger than the limit of {} MiB for a source",
                                     source.string(), most_source_bytes >> 20),
                         "split it, or let the program read its data from a file");
    }
    if (const unsigned line = line_that_nests_too_deeply(try_read_file(source).value_or(""))) {
        throw UsageError(
            fmt::format("brackets nest deeper than the limit of {} levels", deepest_brackets),
            "move inner parts into variables or functions",
            fmt::format("{}:{}", source.string(), line));
    }
}

}  // namespace miscue
