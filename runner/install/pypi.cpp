// NVIDIA's own wheels. From version 13 they unpack into one folder that nvcc can run from.
#include <fmt/core.h>

#include "base/support/error.hpp"
#include "base/support/files.hpp"
#include "runner/install/registry.hpp"
#include "runner/matrix/version.hpp"

namespace miscue {
namespace {

constexpr const char* nvcc_wheel = "nvidia-cuda-nvcc";

Words pip_client() {
    const std::string search_path = environment_value("PATH");
    for (const char* name : {"pip3", "pip"}) {
        if (const auto pip = find_program(name, search_path)) return {*pip};
    }
    // -I keeps a `pip.py` in the working folder from being run in its place.
    if (const auto python = find_program("python3", search_path))
        return {*python, "-I", "-m", "pip"};
    throw SetupError("`pip` is not on PATH");
}

/// Gives the folder that holds `bin`. Only wheels are taken, so no code of a package runs.
fs::path unpack_wheels(Words arguments, std::string_view version, const fs::path& folder) {
    arguments.insert(arguments.begin(), {"install", "--quiet", "--no-input", "--no-compile",
                                         "--only-binary", ":all:", "--target", folder});
    run_client(pip_client(), arguments, download_time_limit);
    return folder / fmt::format("nvidia/cu{}", major_of_version(version));
}

Words wheel_versions() {
    constexpr std::string_view mark = "Available versions:";
    const std::string output =
        run_client(pip_client(), {"index", "versions", nvcc_wheel}, listing_time_limit);
    Words versions;
    for (const std::string_view line : split(output, '\n')) {
        if (!line.starts_with(mark)) continue;
        for (const std::string_view word : split(line.substr(mark.size()), ',')) {
            versions.emplace_back(trim(word));
        }
    }
    if (versions.empty())
        throw SetupError(fmt::format("`pip index` lists no nvcc{}", indented_tail(output)));
    return versions;
}

/// A wheel cannot hold links, but `-lcudart`, nvlink and CMake look for these names.
void add_usual_links(const fs::path& root) {
    std::error_code ignored;  // A name that is there already is as good.
    const std::vector<fs::path> libraries(fs::directory_iterator(root / "lib", ignored), {});
    for (const fs::path& library : libraries) {
        const std::string name = library.filename();
        if (const std::size_t end = name.find(".so."); end != std::string::npos) {
            fs::create_symlink(name, root / "lib" / name.substr(0, end + 3), ignored);
        }
    }
    fs::create_directory_symlink("lib", root / "lib64", ignored);
    fs::create_directory_symlink("../lib", root / "nvvm/lib64", ignored);
}

void fetch_wheel_toolkit(const std::string& version, const fs::path& root) {
    // nvcc's wheel takes any cicc and any headers. `cuda-toolkit` pins those of one release.
    const fs::path unpacked = unpack_wheels(
        {fmt::format("{}=={}", nvcc_wheel, version),
         fmt::format("cuda-toolkit[nvcc,nvvm,crt,cudart,cccl]=={}.*", release_of_version(version))},
        version, root.parent_path() / "wheels");
    if (!is_program(unpacked / "bin/nvcc")) {
        throw SetupError("the wheels do not hold nvcc where this version of miscue expects it");
    }
    fs::rename(unpacked, root);
    add_usual_links(root);
}

fs::path fetch_wheel_nvdisasm(const std::string& start, const fs::path& folder) {
    return unpack_wheels({fmt::format("nvidia-cuda-nvdisasm=={}.*", start)}, start, folder) /
           "bin/nvdisasm";
}

}  // namespace

const Registry pypi{"PyPI", 13, wheel_versions, fetch_wheel_toolkit, fetch_wheel_nvdisasm};

}  // namespace miscue
