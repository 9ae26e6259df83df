// write_sample_page FOLDER upgrade|hostile|empty|large [CELLS FINDINGS]
#include <cstdio>
#include <exception>

#include <fmt/core.h>

#include "base/support/text.hpp"
#include "tests/page/samples.hpp"

namespace miscue::test {
namespace {

Sample sample_named(const Words& arguments) {
    const std::string& name = arguments.at(2);
    if (name == "upgrade") return upgrade_sample();
    if (name == "hostile") return sample_with_text(hostile_text, 1);
    if (name == "empty") return {};
    return large_sample(std::stoul(arguments.at(3)), std::stoul(arguments.at(4)));
}

}  // namespace
}  // namespace miscue::test

int main(int argc, char** argv) try {
    const miscue::Words arguments(argv, argv + argc);
    miscue::test::sample_named(arguments).write_pages_to(arguments.at(1));
} catch (const std::exception& error) {
    std::fprintf(stderr, "%s\n", error.what());
    return 2;
}
