// CUDA text as tokens, as the reducer's tree, and through each of the reducer's passes.
#include <algorithm>

#include "runner/reduce/passes/table.hpp"
#include "tests/parsers/parser.hpp"

namespace miscue::parsers {
namespace {

void check_tokens(std::string_view text) {
    std::size_t end = text.starts_with("\xEF\xBB\xBF") ? 3 : 0;
    std::size_t counted = 0;
    long line = 1;
    const auto require_gap = [&](std::size_t next) {
        require_that(next >= end && text.find_first_not_of(" \t\n\v\f\r\\", end) >= next,
                     "only space lies between tokens");
    };
    for (const Token& token : tokenise(text)) {
        require_gap(token.offset);
        require_that(!token.text.empty() && token.text.data() == text.data() + token.offset,
                     "a token is where it says");
        line += std::ranges::count(text.substr(counted, token.offset - counted), '\n');
        require_that(token.line == line, "a token is on the line that it says");
        counted = token.offset;
        end = token.end();
    }
    require_gap(std::string_view::npos);
}

bool read_cuda(std::string_view text) {
    check_tokens(text);
    const reduce::Candidate candidate{.text = std::string(text)};
    const reduce::Tree tree(candidate.text);
    for (const auto& table : {reduce::source_passes(), reduce::ptx_passes()}) {
        for (const reduce::Pass& pass : table) {
            for (const reduce::Proposal& proposal : pass.propose(tree, candidate)) {
                for (const reduce::Edit& edit : proposal.edits) {
                    require_that(edit.from <= edit.to && edit.to <= text.size(),
                                 "an edit lies within the text");
                }
            }
        }
    }
    return true;
}

/// The short paragraphs of the programs that the source engine and the reducer are tested on.
Words cuda_seeds() {
    Words seeds;
    for (const char* folder : {"tests/reduce/programs", "tests/source/programs/engine"}) {
        for (const std::string& source : project_files(folder, ".cu")) {
            const std::string paragraphs = replaced(source, "\n\n", "\f");
            for (const std::string_view paragraph : split(paragraphs, '\f')) {
                if (paragraph.size() < 500) seeds.emplace_back(paragraph);
            }
        }
    }
    return seeds;
}

}  // namespace

const Parser cuda_parser{"cuda", read_cuda, cuda_seeds, true};

}  // namespace miscue::parsers
