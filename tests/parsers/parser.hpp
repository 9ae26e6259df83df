// Each of our parsers as one function of any bytes, which the property tests and libFuzzer share.
#pragma once

#include <span>
#include <stdexcept>
#include <string>
#include <string_view>

#include "base/support/text.hpp"

namespace miscue::parsers {

struct Parser {
    std::string_view name;
    /// False if the input was refused in a way that the parser's interface allows. Any other error
    /// escapes, and so does a broken property.
    bool (*read)(std::string_view input);
    /// Good inputs, which are generated or taken from the project's files.
    Words (*seeds)();
    bool accepts_everything = false;
};

extern const Parser ptx_parser, sass_parser, cubin_parser, host_elf_parser, fatbin_parser,
    case_header_parser, shell_word_parser, cuda_parser, pack_parser;

std::span<const Parser* const> all_parsers();

inline void require_that(bool holds, const char* property) {
    if (!holds) throw std::logic_error(std::string("it does not hold that ") + property);
}

/// The files below a folder of the project whose names end so, in the order of their paths.
Words project_files(std::string_view folder, std::string_view ending);

}  // namespace miscue::parsers
