#include "runner/cases/case_header.hpp"

#include <algorithm>

#include "base/support/error.hpp"
#include "tests/parsers/parser.hpp"

namespace miscue::parsers {
namespace {

/// Nothing if it is refused.
std::optional<Words> words_in_header(std::string_view source) try {
    const CaseHeader header = read_case_header(source, "case.cu");
    Words words = header.arguments;
    for (const HeaderWords& list : {header.flags, header.library, header.profiles, header.archs}) {
        for (const HeaderWord& word : list) words.push_back(word.text + " at " + word.location);
    }
    for (const VersionRange& range : header.toolkits) words.push_back(range.text());
    for (const RecordedFailure& failure : header.failures) words.push_back(failure.signature);
    return words;
} catch (const UsageError& error) {
    require_that(contains(error.what() + error.location(), "case.cu"), "an error names the file");
    return std::nullopt;
}

bool read_header(std::string_view source) {
    const std::optional<Words> words = words_in_header(source);
    const auto is_plain = [](char c) { return c == '\n' || c == '\t' || (c >= ' ' && c <= '~'); };
    if (std::ranges::all_of(source, is_plain)) {
        require_that(words_in_header("\xEF\xBB\xBF" + replaced(source, "\n", "\r\n")) == words,
                     "a header means the same as Windows saves it");
    }
    return words.has_value();
}

/// The project's program cases, as far as their first line of code.
Words header_seeds() {
    Words seeds;
    for (const char* folder : {"cases", "tests/check/programs/mistakes"}) {
        for (const std::string& source : project_files(folder, ".cu")) {
            const std::size_t opening = source.find("// miscue-case");
            if (opening == std::string::npos) continue;
            seeds.push_back(source.substr(0, source.find("\n#", opening)).substr(0, opening + 600));
            seeds.back().erase(seeds.back().rfind('\n'));
        }
    }
    return seeds;
}

}  // namespace

const Parser case_header_parser{"case-header", read_header, header_seeds};

}  // namespace miscue::parsers
