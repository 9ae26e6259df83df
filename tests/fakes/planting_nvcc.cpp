// Wraps a real nvcc, and plants a miscompile in the optimised PTX that it writes.
//
// The file `plant` beside it has three lines: the real nvcc, a regular expression, and what
// replaces it in each line of PTX.
#include <algorithm>
#include <cstdio>
#include <regex>

#include "base/support/files.hpp"
#include "base/support/process.hpp"

namespace miscue {
namespace {

int forward(const Words& words) {
    const ProcessResult result = run_process({words}, Seconds(600));
    std::fputs(result.output.c_str(), stdout);
    return result.exit.status;
}

void plant(const fs::path& ptx, const std::regex& pattern, const std::string& replacement) {
    const std::string text = read_file(ptx);
    std::string planted;
    for (const std::string_view line : split(text, '\n')) {
        planted += std::regex_replace(std::string(line), pattern, replacement) + "\n";
    }
    write_file(ptx, planted);
}

int run_with_plant(Words words) {
    const std::string text = read_file(fs::read_symlink("/proc/self/exe").parent_path() / "plant");
    const auto lines = split(text, '\n');
    words[0] = lines.at(0);
    const auto has = [&](const char* word) { return std::ranges::count(words, word) > 0; };
    if (!has("unit.cu") || has("--dryrun") || has("-G")) return forward(words);

    // A build straight to a cubin goes by way of PTX, so that it gets the same fault.
    Words to_ptx = words;
    std::ranges::replace(to_ptx, "-cubin", "-ptx");
    to_ptx.back() = "unit.ptx";
    if (const int status = forward(to_ptx)) return status;
    plant("unit.ptx", std::regex(std::string(lines.at(1))), std::string(lines.at(2)));
    if (words == to_ptx) return 0;
    std::ranges::replace(words, "unit.cu", "unit.ptx");
    return forward(words);
}

}  // namespace
}  // namespace miscue

int main(int argc, char** argv) try {
    return miscue::run_with_plant({argv, argv + argc});
} catch (const std::exception& error) {
    std::puts(error.what());
    return 1;
}
