#include "runner/cli/messages.hpp"

#include <cstdio>

#include <fmt/core.h>

#include "base/support/text.hpp"
#include "runner/cli/colour.hpp"

namespace miscue {
namespace {

void print_message(const std::string& text) {
    std::fflush(stdout);
    print_in_colour(stderr, printable(text));
}

}  // namespace

void print_error(const Error& error) {
    std::string text = fmt::format("error: {}\n", error.what());
    if (!error.location().empty()) text += fmt::format("  --> {}\n", error.location());
    if (!error.help().empty()) text += fmt::format("help: {}\n", error.help());
    print_message(text);
}

void print_warning(const std::string& warning) {
    print_message(fmt::format("warning: {}\n", warning));
}

}  // namespace miscue
