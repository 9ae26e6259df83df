#include "runner/matrix/toolkit.hpp"

#include <algorithm>
#include <cctype>

#include <fmt/core.h>

#include "base/support/digest.hpp"
#include "base/support/error.hpp"
#include "base/support/files.hpp"
#include "base/support/task_pool.hpp"
#include "runner/matrix/compiler_environment.hpp"
#include "runner/matrix/nvcc.hpp"
#include "runner/matrix/safe_nvcc.hpp"
#include "runner/matrix/tool_watch.hpp"

namespace miscue {
namespace {

std::string first_line(const std::string& text) {
    return printable(trim(std::string_view(text).substr(0, text.find('\n'))));
}

/// Where nvcc will find its stages, which is not beside it if `nvcc` is a wrapper.
fs::path find_tool(const Transcript& dry_run, std::string_view tool) {
    const std::string folders = dry_run.setting("CICC_PATH") + ":" + dry_run.setting("PATH");
    return find_program(tool, folders).value_or("");
}

std::string watched_digest_of(const fs::path& nvcc, const std::vector<fs::path>& tools) {
    Words digests(tools.size());
    for_each_index(tools.size(), usable_cores(),
                   [&](std::size_t i) { digests[i] = watch_tool(nvcc, tools[i]); });
    return digest_of(join(digests, ","));
}

}  // namespace

std::string nvcc_version(const fs::path& nvcc) {
    const ProcessResult answer = ask_nvcc(nvcc, {"--version"});
    const std::size_t mark = answer.output.find(", V");
    const std::string rest = mark == std::string::npos ? "" : answer.output.substr(mark + 3);
    std::string version = rest.substr(0, rest.find_first_not_of("0123456789."));
    if (!answer.succeeded() || version.empty() || version[0] == '.') {
        throw SetupError(fmt::format("`{}` does not answer `--version` as nvcc does: {}",
                                     nvcc.string(), first_line(answer.output)));
    }
    return version;
}

Toolkit inspect_toolkit(const fs::path& nvcc) {
    forget_tools(safe_nvcc(nvcc));
    Toolkit toolkit{.version = nvcc_version(nvcc), .nvcc = safe_nvcc(nvcc)};
    toolkit.name = toolkit.version;

    const ProcessResult answer = ask_nvcc(nvcc, {"--dryrun", "-cubin", "unit.cu"});
    const Transcript dry_run(answer.output);
    if (!answer.succeeded()) {
        const std::string said = printable(join(dry_run.messages, "; "));
        throw SetupError(fmt::format("`{}` cannot build: {}", nvcc.string(), said),
                         contains(said, "host compiler") ? "install g++ and put it on PATH" : "");
    }
    require_safe_toolkit_path(
        dry_run.setting("_HERE_"));  // Behind a wrapper, that is another path.
    const ProcessResult listing = ask_nvcc(nvcc, {"--list-gpu-code"});
    for (const std::string_view line : split(listing.output, '\n')) {
        if (line.starts_with("sm_") && line.size() > 3 && std::isdigit(line[3]) != 0) {
            toolkit.archs.emplace_back(trim(line));
        }
    }

    const fs::path libdevice = dry_run.setting("NVVMIR_LIBRARY_DIR");
    const fs::path libnvvm = libdevice / "../lib64/libnvvm.so";
    std::error_code ignored;
    const fs::path& real_folder = toolkit.real_folder =
        fs::canonical(dry_run.setting("_HERE_"), ignored);
    std::vector<fs::path> tools{nvcc, real_folder / "nvcc", real_folder / "nvcc.profile",
                                libdevice / "libdevice.10.bc", libnvvm};
    for (const char* stage : {"cicc", "ptxas", "nvlink", "fatbinary", "cudafe++"}) {
        tools.push_back(find_tool(dry_run, stage));
    }
    toolkit.digest = watched_digest_of(toolkit.nvcc, tools);
    toolkit.has_libnvvm = fs::exists(libnvvm, ignored);
    return toolkit;
}

Words nvcc_options(const Toolkit& toolkit) {
    Words options;
    const ProcessResult help = ask_nvcc(toolkit.nvcc, {"--help"});
    for (const std::string_view line : split(help.output, '\n')) {
        if (!line.starts_with("--")) continue;
        options.emplace_back(line.substr(0, line.find(' ')));
        const std::size_t open = line.rfind("(-");
        if (open == std::string_view::npos) continue;
        options.emplace_back(line.substr(open + 1, line.find(')', open) - open - 1));
    }
    return options;
}

HostCompiler inspect_host_compiler(const std::string& program) {
    const auto path = contains(program, "/") ? std::optional<fs::path>(program)
                                             : find_program(program, environment_value("PATH"));
    if (!path) {
        throw SetupError(fmt::format("the host compiler `{}` is not on PATH", program),
                         "install g++");
    }
    const auto ask = [&](const char* question) {
        const Command command{{path->string(), question}, {}, compiler_environment("/tmp")};
        return first_line(run_process(command, Seconds(60)).output);
    };
    // cc1plus is gcc's preprocessor. clang has none, and answers with the bare name.
    const fs::path preprocessor = ask("-print-prog-name=cc1plus");
    const Words digests{digest_of_file(*path),
                        digest_of_file(preprocessor.is_absolute() ? preprocessor : "")};
    return {.program = *path, .version = ask("--version"), .digest = digest_of(join(digests, ","))};
}

}  // namespace miscue
