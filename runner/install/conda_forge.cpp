#include <sstream>

#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include "base/support/error.hpp"
#include "base/support/files.hpp"
#include "runner/install/registry.hpp"

namespace miscue {
namespace {

/// nvcc with the runtime and its headers, and no host compiler.
constexpr const char* conda_nvcc_package = "cuda-nvcc-impl";

std::string run_micromamba(Words arguments, Seconds time_limit) {
    // Its shell set-up makes `micromamba` a function, and keeps the program's path in MAMBA_EXE.
    const fs::path program = find_program("micromamba", environment_value("PATH"))
                                 .value_or(environment_value("MAMBA_EXE"));
    if (!is_program(program)) throw SetupError("`micromamba` is not on PATH");
    arguments.insert(arguments.begin() + 1, {"--override-channels", "--channel", "conda-forge"});
    return run_client({program}, arguments, time_limit);
}

void create_conda_prefix(const fs::path& prefix, Words arguments) {
    arguments.insert(arguments.begin(), {"create", "--yes", "--prefix", prefix});
    run_micromamba(arguments, download_time_limit);
}

Words conda_versions() {
    const std::string output =
        run_micromamba({"search", "--json", conda_nvcc_package}, listing_time_limit);
    // Warnings may stand before and after the object.
    std::istringstream text(output.substr(output.starts_with('{') ? 0 : output.find("\n{") + 1));
    Words versions;
    try {
        nlohmann::json answer;
        text >> answer;
        for (const nlohmann::json& package : answer.at("result").at("pkgs")) {
            add_once(versions, package.at("version").get<std::string>());
        }
    } catch (const nlohmann::json::exception&) {
        versions.clear();
    }
    if (versions.empty()) {
        throw SetupError(fmt::format("`micromamba search` lists no nvcc{}", indented_tail(output)));
    }
    return versions;
}

void fetch_conda_toolkit(const std::string& version, const fs::path& root) {
    create_conda_prefix(root, {fmt::format("{}=={}", conda_nvcc_package, version)});
}

fs::path fetch_conda_nvdisasm(const std::string& start, const fs::path& folder) {
    create_conda_prefix(folder, {fmt::format("cuda-nvdisasm={}", start)});
    return folder / "bin/nvdisasm";
}

/// conda's gcc sees only an old glibc of its own. Users' code also needs the machine's other
/// headers, and shared libraries that were built against the machine's glibc, as our stand-in
/// runtime is.
void open_gcc_to_the_machine(const fs::path& folder, const fs::path& home) {
    const std::string program = folder / "bin/g++";
    const fs::path specs =
        trim(run_client({program}, {"-print-file-name=specs"}, listing_time_limit));
    if (!specs.is_absolute() || !fs::exists(specs)) return;
    std::string text = read_file(specs);
    // A spec is split at spaces.
    if (!is_plain_word(home.native()))
        text = without(text, fmt::format("-rpath {}/lib", home.string()));
    const std::string target = specs.parent_path().parent_path().filename();
    // Replaced, since it may be a hard link into the package cache.
    write_file_atomically(
        specs,
        fmt::format("{}\n\n*cpp:\n+ -idirafter /usr/local/include -idirafter /usr/include/{} "
                    "-idirafter /usr/include\n\n*link:\n+ --allow-shlib-undefined\n\n",
                    trim(text), without(target, "-conda")));
}

}  // namespace

const Registry conda_forge{"conda-forge", 12, conda_versions, fetch_conda_toolkit,
                           fetch_conda_nvdisasm};

void fetch_gcc(int major, const fs::path& folder, const fs::path& home) {
    create_conda_prefix(folder, {"--relocate-prefix", home, fmt::format("gxx={}", major)});
    open_gcc_to_the_machine(folder, home);
}

}  // namespace miscue
