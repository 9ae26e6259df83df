#include "runner/install/installer.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "base/support/error.hpp"
#include "base/support/files.hpp"
#include "runner/install/staging.hpp"
#include "runner/matrix/host_choice.hpp"
#include "runner/matrix/nvcc.hpp"
#include "runner/matrix/nvdisasm.hpp"
#include "runner/matrix/version.hpp"

namespace miscue {
namespace {

/// Why this nvcc cannot compile and link a kernel; empty if it can.
std::string obstacle_to_building(const fs::path& nvcc) {
    const TempFolder folder;
    write_file(folder.path() / "trial.cu",
               "__global__ void fill(int* out) { out[threadIdx.x] = 1; }\n"
               "int main() { fill<<<1, 1>>>(nullptr); }\n");
    const ProcessResult result =
        run_nvcc(nvcc, {"-arch=sm_80", "trial.cu", "-o", "trial"}, folder.path(), Seconds(600));
    if (result.succeeded() && is_program(folder.path() / "trial")) return {};
    return fmt::format("it cannot compile and link a kernel{}", indented_tail(result.output));
}

/// Newest first.
std::vector<InstalledNvcc> own_toolkits_of(const std::string& wanted) {
    std::vector<InstalledNvcc> own = installed_versions();
    std::erase_if(own, [&](const InstalledNvcc& installed) {
        return !installed.is_ours || !version_starts_with(installed.version, wanted);
    });
    std::ranges::sort(own.rbegin(), own.rend(), version_precedes, &InstalledNvcc::version);
    return own;
}

fs::path root_of_nvcc(const fs::path& nvcc) {
    return nvcc.parent_path().parent_path();
}

void stage_newest_nvdisasm(const Registry& registry, const Staging& staging) {
    int major = registry.oldest_major;
    for (const std::string& version : registry.versions()) {
        if (is_version_number(version)) major = std::max(major, major_of_version(version));
    }
    const fs::path program = staging.root() / "bin/nvdisasm";
    create_folders(program.parent_path());
    fs::copy_file(registry.fetch_nvdisasm(std::to_string(major), staging.folder() / "fetched"),
                  program);
    if (nvdisasm_version(program).empty()) throw SetupError("it does not run here");
}

}  // namespace

void require_installable_name(const std::string& wanted) {
    if (wanted == "latest" || is_version_number(wanted)) return;
    throw UsageError(fmt::format("`{}` is not a version", wanted),
                     "name one such as `12.9` or `12.9.86`, or `latest`");
}

Descriptor Installer::lock() const {
    return lock_installs([&] { progress_("waiting for another install to finish"); });
}

std::string Installer::resolve_latest(const std::string& wanted) {
    require_installable_name(wanted);
    if (wanted != "latest") return wanted;
    std::string version = catalogue_.offers_for(wanted).front().version;
    for (const std::string& problem : catalogue_.problems()) {
        warning_(fmt::format("there may be a newer toolkit than {}; {}", version, problem));
    }
    return version;
}

InstalledNvcc Installer::install(const std::string& wanted) {
    const std::string version = resolve_latest(wanted);
    const Descriptor held = lock();
    if (const auto present = find_working(version)) return *present;

    const std::vector<Offer> offers = catalogue_.offers_for(version);
    Words failures;
    for (const Offer& offer : offers) {
        try {
            return install_offer(offer);
        } catch (const SetupError& error) {
            failures.push_back(
                fmt::format("{} from {}: {}", offer.version, offer.registry->name, error.what()));
            if (&offer != &offers.back()) progress_(fmt::format("gave up on {}", failures.back()));
        }
    }
    for (const std::string& problem : catalogue_.problems()) failures.push_back(problem);
    throw SetupError(fmt::format("cannot install nvcc {}\n  {}", version, join(failures, "\n  ")));
}

fs::path Installer::provide(const std::string& wanted) {
    const std::string version = resolve_latest(wanted);
    const std::optional<fs::path> present = find_installed_nvcc(version);
    return present ? *present : install(version).nvcc;
}

void Installer::provide_host_compiler(const fs::path& nvcc) {
    if (!choose_host_compiler(nvcc).is_lacking()) return;
    const Descriptor held = lock();
    add_host_compiler(nvcc);
}

fs::path Installer::install_nvdisasm() {
    const Descriptor held = lock();
    const fs::path home = user_cache_folder() / nvdisasm_folder_name;
    fs::path program = home / "bin/nvdisasm";
    int needed = 1;
    for (const InstalledNvcc& toolkit : installed_versions()) {
        needed = std::max(needed, major_of_version(toolkit.version));
    }
    if (major_of_version(nvdisasm_version(program)) >= needed) return program;

    Words failures;
    for (const Registry* registry : {&conda_forge, &pypi}) {
        try {
            progress_(fmt::format("installing nvdisasm from {}, under NVIDIA's CUDA licence",
                                  registry->name));
            const Staging staging;
            stage_newest_nvdisasm(*registry, staging);
            staging.publish(home);
            return program;
        } catch (const std::runtime_error& error) {
            failures.push_back(fmt::format("from {}: {}", registry->name, error.what()));
        }
    }
    throw SetupError(fmt::format("cannot install nvdisasm\n  {}", join(failures, "\n  ")),
                     "it comes from conda-forge through `micromamba`, or from PyPI through `pip`");
}

void Installer::remove_nvdisasm() {
    const Descriptor held = lock();
    const fs::path home = user_cache_folder() / nvdisasm_folder_name;
    if (!fs::exists(home)) throw UsageError("miscue has installed no nvdisasm by itself");
    Staging().discard(home);
}

std::string Installer::remove(const std::string& wanted) {
    const Descriptor held = lock();
    const std::vector<InstalledNvcc> own = own_toolkits_of(wanted);
    if (own.size() != 1) {
        throw UsageError(
            fmt::format("{} of the toolkits that miscue installed has the version `{}`",
                        own.empty() ? "none" : "more than one", wanted),
            "`miscue toolkits list --installed` shows their full versions");
    }
    Staging().discard(root_of_nvcc(own.front().nvcc));
    return own.front().version;
}

std::optional<InstalledNvcc> Installer::find_working(const std::string& wanted) {
    for (const InstalledNvcc& own : own_toolkits_of(wanted)) {
        add_host_compiler(own.nvcc);
        const std::string obstacle = obstacle_to_building(own.nvcc);
        if (obstacle.empty()) return own;
        progress_(fmt::format("nvcc {} is there, but {}", own.version, obstacle));
    }
    return std::nullopt;
}

InstalledNvcc Installer::install_offer(const Offer& offer) {
    progress_(fmt::format("installing nvcc {} from {}, under NVIDIA's CUDA licence", offer.version,
                          offer.registry->name));
    const Staging staging;
    offer.registry->fetch_toolkit(offer.version, staging.root());
    const fs::path nvcc = staging.root() / "bin/nvcc";
    if (const std::string version = nvcc_version(nvcc); version != offer.version) {
        throw SetupError(fmt::format("its nvcc says that it is {}", version));
    }
    add_host_compiler(nvcc);
    if (const std::string obstacle = obstacle_to_building(nvcc); !obstacle.empty()) {
        throw SetupError(obstacle);
    }
    add_nvdisasm(offer, staging.root());

    const fs::path home = own_toolkits_folder() / offer.version;
    staging.publish(home);
    return {offer.version, fs::canonical(home / "bin/nvcc"), true};
}

/// Fetched apart, since some releases have none of their own. A later one reads their cubins.
void Installer::add_nvdisasm(const Offer& offer, const fs::path& root) {
    std::string problem;
    for (const std::string& start : {std::string(release_of_version(offer.version)),
                                     std::to_string(major_of_version(offer.version))}) {
        const Staging scratch;
        try {
            fs::copy_file(offer.registry->fetch_nvdisasm(start, scratch.root()),
                          root / "bin/nvdisasm", fs::copy_options::skip_existing);
            return;
        } catch (const std::runtime_error& error) {
            problem = error.what();
        }
    }
    warning_(fmt::format(
        "nvcc {} has no nvdisasm, so its machine code may not be simulated or shown: {}",
        offer.version, problem));
}

void Installer::add_host_compiler(const fs::path& nvcc) {
    const HostChoice choice = choose_host_compiler(nvcc);
    if (!choice.is_lacking()) return;
    const int major = choice.newest_accepted;
    progress_(fmt::format(
        "installing gcc {} from conda-forge, since the toolkit accepts none that is here", major));
    const fs::path home = user_cache_folder() / host_compilers_folder_name / std::to_string(major);
    const Staging staging;
    try {
        fetch_gcc(major, staging.root(), home);
    } catch (const SetupError& error) {
        throw SetupError(
            fmt::format("the toolkit needs g++-{} or older on PATH, or from conda-forge: {}", major,
                        error.what()));
    }
    staging.publish(home);
}

}  // namespace miscue
