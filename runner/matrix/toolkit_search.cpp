#include "runner/matrix/toolkit_search.hpp"

#include <glob.h>
#include <pwd.h>

#include <algorithm>

#include <fmt/core.h>

#include "base/support/error.hpp"
#include "base/support/files.hpp"
#include "base/support/suggest.hpp"
#include "runner/matrix/version.hpp"

namespace miscue {
namespace {

std::vector<fs::path> usual_roots() {
    std::vector<fs::path> roots;
    for (const char* variable : {"CUDA_HOME", "CUDA_PATH", "CONDA_PREFIX"}) {
        if (const std::string root = environment_value(variable); !root.empty()) {
            roots.emplace_back(root);
        }
    }
    for (const char* pattern :
         {"/usr/local/cuda*", "/opt/cuda*", "/opt/nvidia/hpc_sdk/Linux_*/*/cuda/[0-9]*"}) {
        glob_t matches{};
        if (::glob(pattern, 0, nullptr, &matches) == 0) {
            roots.insert(roots.end(), matches.gl_pathv, matches.gl_pathv + matches.gl_pathc);
        }
        ::globfree(&matches);
    }
    std::error_code ignored;
    std::vector<fs::path> own(fs::directory_iterator(own_toolkits_folder(), ignored), {});
    std::ranges::sort(own);
    roots.insert(roots.end(), own.begin(), own.end());
    return roots;
}

fs::path nvcc_by_version(const std::string& name) {
    if (const auto found = find_installed_nvcc(name)) return *found;
    Words versions;
    for (const InstalledNvcc& installed : installed_versions())
        add_once(versions, installed.version);
    const std::string message = fmt::format("unknown toolkit `{}`", name);
    if (name == "latest" || is_version_number(name)) {
        throw UsageError(
            message, fmt::format("get it with `miscue toolkits install {}`; installed: {}", name,
                                 versions.empty() ? "none" : join(versions, ", ")));
    }
    if (versions.empty()) throw UsageError(message, how_to_get_nvcc);
    throw unknown_name("toolkit", name, versions);
}

fs::path nvcc_by_name(const std::string& name) {
    const fs::path path = name;
    // Through a link in another folder nvcc would not find its own files.
    for (const fs::path& candidate : {path, path / "bin/nvcc", path / "nvcc"}) {
        if (!name.empty() && is_program(candidate)) return fs::canonical(candidate);
    }
    if (name == "nvcc") {
        if (const auto found = find_program(name, environment_value("PATH"))) {
            return fs::canonical(*found);
        }
    }
    if (!contains(name, "/")) return nvcc_by_version(name);
    throw UsageError(fmt::format("no toolkit at `{}`", name),
                     "name a folder that holds `bin/nvcc`, the path of nvcc, or a version");
}

void add_toolkit(std::vector<Toolkit>& toolkits, Toolkit toolkit) {
    if (std::ranges::count(toolkits, toolkit.digest, &Toolkit::digest) > 0) return;
    if (std::ranges::count(toolkits, toolkit.version, &Toolkit::version) > 0) {
        toolkit.name += "+" + toolkit.digest.substr(0, 6);
    }
    toolkits.push_back(std::move(toolkit));
}

}  // namespace

fs::path user_cache_folder() {
    const fs::path named = environment_value("XDG_CACHE_HOME");
    if (named.is_absolute()) return named / "miscue";
    fs::path home = environment_value("HOME");
    if (const passwd* user = home.empty() ? ::getpwuid(::getuid()) : nullptr) home = user->pw_dir;
    return home / ".cache/miscue";
}

fs::path own_toolkits_folder() {
    return user_cache_folder() / "toolkits";
}

std::vector<fs::path> installed_nvccs() {
    const std::string search_path = environment_value("PATH");
    std::vector<fs::path> folders;
    for (const std::string_view folder : split(search_path, ':')) folders.emplace_back(folder);
    for (const fs::path& root : usual_roots()) folders.push_back(root / "bin");

    std::vector<fs::path> nvccs;
    for (const fs::path& folder : folders) {
        if (!is_program(folder / "nvcc")) continue;
        fs::path nvcc = fs::canonical(folder / "nvcc");
        if (std::ranges::count(nvccs, nvcc) == 0) nvccs.push_back(std::move(nvcc));
    }
    return nvccs;
}

std::vector<InstalledNvcc> installed_versions() {
    std::vector<InstalledNvcc> installed;
    for (const fs::path& nvcc : installed_nvccs()) {
        std::error_code ignored;
        const fs::path home = nvcc.parent_path().parent_path().parent_path();
        try {
            installed.push_back(
                {nvcc_version(nvcc), nvcc, fs::equivalent(home, own_toolkits_folder(), ignored)});
        } catch (const Error&) {
            continue;  // `miscue doctor` reports it.
        }
    }
    return installed;
}

std::optional<fs::path> find_installed_nvcc(const std::string& version) {
    const bool latest = version == "latest";
    std::optional<InstalledNvcc> newest;
    for (const InstalledNvcc& installed : installed_versions()) {
        if (!latest && !version_starts_with(installed.version, version)) continue;
        if (!latest && !installed.is_ours && !newest) return installed.nvcc;
        if (!newest || version_precedes(newest->version, installed.version)) newest = installed;
    }
    return newest ? std::optional(newest->nvcc) : std::nullopt;
}

FoundToolkits find_toolkits(const Words& names) {
    FoundToolkits found;
    for (const std::string& name : names) {
        add_toolkit(found.toolkits, inspect_toolkit(nvcc_by_name(name)));
    }
    if (!names.empty()) return found;
    for (const fs::path& nvcc : installed_nvccs()) {
        try {
            Toolkit toolkit = inspect_toolkit(nvcc);
            // A wrapper script and the nvcc behind it are one installation; the first found counts.
            if (std::ranges::count(found.toolkits, toolkit.real_folder, &Toolkit::real_folder) ==
                0) {
                add_toolkit(found.toolkits, std::move(toolkit));
            }
        } catch (const Error& error) {
            found.problems.push_back(error.what() +
                                     (error.help().empty() ? "" : " (" + error.help() + ")"));
        }
    }
    return found;
}

}  // namespace miscue
