#include "runner/matrix/host_choice.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "base/support/error.hpp"
#include "base/support/files.hpp"
#include "base/support/memo.hpp"
#include "runner/matrix/compiler_environment.hpp"
#include "runner/matrix/nvcc.hpp"
#include "runner/matrix/safe_nvcc.hpp"
#include "runner/matrix/toolkit_search.hpp"
#include "runner/matrix/version.hpp"

namespace miscue {
namespace {

constexpr int oldest_useful_gcc = 7;

/// 0 for another compiler under that name, or one that does not start.
int ask_gcc_major(const fs::path& program) try {
    constexpr std::string_view mark = "#define __GNUC__ ";
    const std::string macros =
        run_process({{program, "-dM", "-E", "-x", "c", "/dev/null"}}, Seconds(60)).output;
    const std::size_t at = macros.find(mark);
    if (at == std::string::npos || contains(macros, "#define __clang__ ")) return 0;
    return major_of_version(std::string_view(macros).substr(at + mark.size()));
} catch (const SetupError&) {
    return 0;
}

int gcc_major(const fs::path& program) {
    static Memo<fs::path, int> known;
    return known.get(program, [&] { return ask_gcc_major(program); });
}

/// The number in the test that guards the toolkit's "unsupported GNU version" error.
int gcc_limit_in(const fs::path& include_folder) {
    constexpr std::string_view mark = "__GNUC__ > ";
    const std::string header = try_read_file(include_folder / "crt/host_config.h").value_or("");
    const std::size_t error = header.find("unsupported GNU version");
    const std::size_t test = error == std::string::npos ? error : header.rfind(mark, error);
    if (test == std::string::npos) return 0;
    return major_of_version(std::string_view(header).substr(test + mark.size()));
}

int gcc_limit_beside(const fs::path& nvcc) {
    const fs::path root = nvcc.parent_path().parent_path();
    if (const int limit = gcc_limit_in(root / "include")) return limit;
    std::error_code ignored;
    for (const auto& target : fs::directory_iterator(root / "targets", ignored)) {
        if (const int limit = gcc_limit_in(target.path() / "include")) return limit;
    }
    return 0;
}

/// A wrapper script lies apart from its toolkit, and may have chosen a host compiler itself.
int gcc_limit_behind_wrapper(const fs::path& nvcc) {
    const TempFolder folder;
    const Command command{{safe_nvcc(nvcc), "--dryrun", "-cubin", "unit.cu"},
                          folder.path(),
                          compiler_environment(folder.path())};
    const Transcript dry_run(run_process(command, Seconds(60)).output);
    if (dry_run.commands.empty() || program_of(dry_run.commands.front()) != "gcc") return 0;
    return gcc_limit_beside(fs::path(dry_run.setting("_HERE_")) / "nvcc");
}

int newest_accepted_gcc(const fs::path& nvcc, int default_major) {
    constexpr int accepted_by_all = 12;
    static Memo<fs::path, int> known;
    return known.get(nvcc, [&] {
        const int limit = gcc_limit_beside(nvcc);
        return limit > 0 || default_major <= accepted_by_all ? limit
                                                             : gcc_limit_behind_wrapper(nvcc);
    });
}

fs::path find_accepted_gcc(const fs::path& nvcc, int newest) {
    // A toolkit of ours lies in `CACHE/toolkits/VERSION/bin`, and that cache may be another's.
    const fs::path its_cache = nvcc.parent_path().parent_path().parent_path().parent_path();
    for (int major = newest; major >= oldest_useful_gcc; --major) {
        const fs::path own = fmt::format("{}/{}/bin/g++", host_compilers_folder_name, major);
        const auto on_path = find_program(fmt::format("g++-{}", major), environment_value("PATH"));
        for (const fs::path& program :
             {on_path.value_or(""), user_cache_folder() / own, its_cache / own}) {
            // nvcc hands the path to a shell, and splits it at commas.
            const bool is_safe = program.native().find_first_of("$`\"\\\n,") == std::string::npos;
            if (is_safe && is_program(program) && gcc_major(program) == major) return program;
        }
    }
    return {};
}

bool chooses_host_compiler(const std::string& argument) {
    const std::string_view name = std::string_view(argument).substr(0, argument.find('='));
    return name == "-ccbin" || name == "--compiler-bindir" ||
           name.ends_with("-allow-unsupported-compiler");
}

}  // namespace

HostChoice choose_host_compiler(const fs::path& nvcc) {
    const std::string search_path = environment_value("PATH");
    const auto gcc = find_program("gcc", search_path.empty() ? "/usr/bin:/bin" : search_path);
    const int major = gcc ? gcc_major(*gcc) : 0;
    HostChoice choice{.newest_accepted = newest_accepted_gcc(nvcc, major)};
    choice.needs_another = choice.newest_accepted > 0 && (!gcc || major > choice.newest_accepted);
    if (choice.needs_another) choice.other = find_accepted_gcc(nvcc, choice.newest_accepted);
    return choice;
}

Words host_compiler_flags(const fs::path& nvcc, const Words& arguments) {
    if (std::ranges::any_of(arguments, chooses_host_compiler)) return {};
    const fs::path other = choose_host_compiler(nvcc).other;
    return other.empty() ? Words() : Words{fmt::format("-ccbin={}", other.string())};
}

}  // namespace miscue
