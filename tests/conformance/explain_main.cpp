// The program `conformance_explain`: shows the operands on which the simulator and a GPU differ.
#include <fmt/format.h>

#include "base/support/files.hpp"
#include "tests/conformance/answers.hpp"
#include "tests/conformance/replay.hpp"

namespace miscue::conformance {
namespace {

/// Prints at most `limit` differences at each level. Gives whether there were none.
bool explain(const Answers& answers, const Probe& probe, std::size_t limit) {
    bool agrees = true;
    for (const std::string_view level : levels) {
        Words lines{"the GPU gave no answer"};
        try {
            const auto found = answers.results.find({probe.name, std::string{level}});
            if (found != answers.results.end()) {
                lines = differences(probe, unpacked_results(probe, found->second));
            }
        } catch (const std::runtime_error& error) {
            lines = {error.what()};
        }
        if (lines.empty()) continue;
        agrees = false;
        fmt::print("{} at {}: {}\n", probe.name, level, count_of(lines.size(), "difference"));
        lines.resize(std::min(lines.size(), limit));
        fmt::print("    {}\n", join(lines, "\n    "));
    }
    return agrees;
}

}  // namespace
}  // namespace miscue::conformance

int main(int argc, char** argv) try {
    using namespace miscue::conformance;
    if (argc != 2 && argc != 3) {
        std::fputs("usage: conformance_explain ANSWERS [START_OF_PROBE_NAME]\n", stderr);
        return 2;
    }
    const Answers answers = parse_answers(miscue::read_file(argv[1]));
    const std::string_view start = argc == 3 ? argv[2] : "";
    std::size_t asked = 0;
    std::size_t agreeing = 0;
    for (const Probe* probe : probes_for(answers.arch)) {
        if (!probe->name.starts_with(start) || (probe->shows_fault && start.empty())) continue;
        ++asked;
        agreeing += explain(answers, *probe, start.empty() ? 3 : 100) ? 1 : 0;
    }
    fmt::print("{} of {} probes agree at every level\n", agreeing, asked);
    return asked != 0 && agreeing == asked ? 0 : 1;
} catch (const std::exception& error) {
    std::fprintf(stderr, "error: %s\n", error.what());
    return 3;
}
