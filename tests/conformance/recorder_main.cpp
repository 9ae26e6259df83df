// The program `conformance_recorder`.
#include <fmt/format.h>

#include "base/support/error.hpp"
#include "base/support/files.hpp"
#include "base/support/text.hpp"
#include "tests/conformance/record.hpp"
#include "tests/conformance/recorder.hpp"

namespace miscue::conformance {
namespace {

constexpr std::string_view recorder_usage = R"(usage:
  conformance_recorder ask PTXAS ANSWERS        run every probe on the GPU
  conformance_recorder condense ANSWERS RECORD  write the record that the test replays
  conformance_recorder assemble PTXAS ARCH      check, with no GPU, that every probe assembles
)";

int run_recorder(const Words& words) {
    const std::string command = words.empty() ? "" : words[0];
    if (command == "ask" && words.size() == 3) {
        const Answers answers = ask_gpu(words[1], fs::read_symlink("/proc/self/exe"));
        write_file(words[2], format_answers(answers));
        fmt::print("{} answers from {}\n", answers.results.size(), answers.origin);
    } else if (command == "condense" && words.size() == 3) {
        write_file(words[2], format_record(condense(parse_answers(read_file(words[1])))));
    } else if (command == "assemble" && words.size() == 3) {
        return assemble_probes(words[1], words[2], TempFolder{}.path()) == 0 ? 0 : 1;
    } else if (command == "gpu" && words.size() == 1) {
        fmt::print("{}\n", describe_gpu());
    } else if (command == "launch" && words.size() == 3) {
        launch_probes(words[1], std::stoul(words[2]));
    } else {
        fmt::print(stderr, "{}", recorder_usage);
        return 2;
    }
    return 0;
}

}  // namespace
}  // namespace miscue::conformance

int main(int argc, char** argv) {
    try {
        return miscue::conformance::run_recorder({argv + 1, argv + argc});
    } catch (const std::exception& error) {
        std::fprintf(stderr, "error: %s\n", error.what());
        return 3;
    }
}
