// The libFuzzer target of the parser that `--parser=NAME` names. `--seeds=DIR` first writes its
// seeds there, and `--list` prints the names. libFuzzer leaves flags with two dashes alone.
#include <cstdint>
#include <cstdio>
#include <cstdlib>

#include <fmt/core.h>

#include "base/support/digest.hpp"
#include "base/support/files.hpp"
#include "tests/parsers/parser.hpp"

namespace miscue::parsers {
namespace {

const Parser* chosen = nullptr;

std::optional<std::string> flag_value(const Words& words, std::string_view flag) {
    for (const std::string& word : words) {
        if (word.starts_with(flag)) return word.substr(flag.size());
    }
    return std::nullopt;
}

void choose_parser(const Words& words) {
    Words names;
    for (const Parser* parser : all_parsers()) {
        names.emplace_back(parser->name);
        if (flag_value(words, "--parser=") == parser->name) chosen = parser;
    }
    if (flag_value(words, "--list")) {
        fmt::print("{}\n", join(names, "\n"));
        std::exit(0);
    }
    if (chosen == nullptr) {
        fmt::print(stderr, "error: `--parser=` must name one of {}\n", join(names, ", "));
        std::exit(2);
    }
    if (const std::optional<std::string> folder = flag_value(words, "--seeds=")) {
        create_folders(*folder);
        for (const std::string& seed : chosen->seeds()) {
            write_file(fs::path(*folder) / digest_of(seed), seed);
        }
    }
}

}  // namespace
}  // namespace miscue::parsers

// NOLINTBEGIN(readability-identifier-naming)
extern "C" int LLVMFuzzerInitialize(int* argc, char*** argv) {
    miscue::parsers::choose_parser({*argv + 1, *argv + *argc});
    return 0;
}

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    miscue::parsers::chosen->read({reinterpret_cast<const char*>(data), size});
    return 0;
}
// NOLINTEND(readability-identifier-naming)
