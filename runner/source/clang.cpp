#include "runner/source/clang.hpp"

#include <cstdlib>

#include <fmt/core.h>

#include "base/support/installation.hpp"
#include "base/support/process.hpp"

namespace miscue::source {
namespace {

constexpr Seconds query_time_limit(120);
constexpr int tested_clang = 19;
constexpr int oldest_clang = 14;
constexpr int newest_clang = 30;

Words clang_names() {
    Words names{fmt::format("clang++-{}", tested_clang), "clang++"};
    for (int version = newest_clang; version >= oldest_clang; --version) {
        add_once(names, fmt::format("clang++-{}", version));
    }
    return names;
}

/// Asks how it would link a sanitised program. False if it is too old or lacks the runtime.
bool inspect(const fs::path& compiler, Clang& clang) {
    const ProcessResult plan =
        run_process({{compiler.string(), "-###", "-fsanitize=address", "-x", "c++", "/dev/null"}},
                    query_time_limit);
    constexpr std::string_view mark = "clang version ";
    const std::size_t at = plan.output.find(mark);
    if (!plan.succeeded() || at == std::string::npos) return false;
    clang.compiler = fs::absolute(compiler);
    clang.version = static_cast<int>(std::strtol(&plan.output[at + mark.size()], nullptr, 10));
    bool has_runtime = false;
    for (const std::string_view word : split(plan.output, '"')) {
        std::error_code error;
        if (contains(word, "/crtbegin"))
            clang.gcc_headers = fs::path(word).replace_filename("include");
        if (contains(word, "libclang_rt.asan") && fs::exists(word, error)) has_runtime = true;
    }
    return has_runtime && clang.version >= oldest_clang;
}

Clang search_for_clang() {
    Clang clang{.headers = installation_folder() / "share/miscue/source",
                .archives = installation_folder() / "lib/miscue"};
    if (!fs::exists(clang.archives / "libmiscue_source_worker.a")) {
        return {.obstacle = fmt::format("the source engine's files are not in {}: install miscue "
                                        "again, on x86-64",
                                        clang.archives.string())};
    }
    std::string path = environment_value("PATH");
    for (const std::string& name : clang_names()) {
        const std::optional<fs::path> found = find_program(name, path);
        if (!found || !inspect(*found, clang)) continue;
        path += ":" + fs::canonical(*found).parent_path().string();
        clang.linker = find_program("ld.lld", path).value_or("");
        clang.symbolizer = find_program("llvm-addr2line", path)
                               .value_or(find_program("addr2line", path).value_or(""));
        if (!clang.symbolizer.empty()) return clang;
        return {.obstacle = "the source engine needs `addr2line` on PATH: install binutils"};
    }
    return {.obstacle = fmt::format("the source engine needs clang++ {} or later on PATH, with its "
                                    "sanitizer runtimes: install clang-{} and libclang-rt-{}-dev",
                                    oldest_clang, tested_clang, tested_clang)};
}

}  // namespace

const Clang& find_clang() {
    static const Clang clang = search_for_clang();
    return clang;
}

std::vector<SourcePlace> places_of(const std::vector<std::uint64_t>& addresses,
                                   const fs::path& program) {
    if (addresses.empty()) return {};
    Command command{{find_clang().symbolizer.string(), "-i", "-e", program.string()}, {}, Words{}};
    for (const std::uint64_t address : addresses) {
        command.words.push_back(fmt::format("{:#x}", address));
    }
    const std::string output = run_process(command, query_time_limit).output;
    std::vector<SourcePlace> places;
    for (const std::string_view line : split(output, '\n')) {
        const std::size_t colon = line.rfind(':');
        if (colon == std::string_view::npos) continue;
        const unsigned number = std::strtoul(&line[colon] + 1, nullptr, 10);
        if (number != 0) places.push_back({std::string(line.substr(0, colon)), number});
    }
    return places;
}

}  // namespace miscue::source
