#include "runner/scan/scanned_toolkit.hpp"

#include <algorithm>
#include <optional>

#include <fmt/core.h>

#include "base/support/files.hpp"
#include "runner/matrix/nvcc.hpp"
#include "runner/program/shell_words.hpp"

namespace miscue {
namespace {

bool is_there(const fs::path& path) {
    std::error_code ignored;
    return fs::exists(path, ignored);
}

/// A flag that names a toolkit's header folder, or something in one.
struct HeaderFlag {
    std::string start;  ///< Such as `-isystem=`.
    fs::path within;    ///< Empty for the folder itself.

    /// The folder may hold other libraries too, as `/usr/include` does.
    [[nodiscard]] bool is_toolkits_own() const {
        const Words own{"cccl",  "cooperative_groups", "crt", "cub", "cuda", "nv", "nvtx3",
                        "thrust"};
        return within.empty() || std::ranges::count(own, within.begin()->native()) > 0;
    }
};

std::optional<HeaderFlag> header_flag_of(const std::string& flag) {
    const std::string start = flag.substr(0, flag.find('=') + 1);
    if (start != "-I=" && start != "-isystem=" && start != "-include=") return std::nullopt;
    fs::path within;
    for (fs::path folder = flag.substr(start.size());
         folder.is_absolute() && folder.has_relative_path(); folder = folder.parent_path()) {
        if (is_there(folder / "cuda_runtime_api.h") && is_there(folder / "driver_types.h")) {
            return HeaderFlag{start, within};
        }
        within = within.empty() ? folder.filename() : folder.filename() / within;
    }
    return std::nullopt;
}

}  // namespace

ScannedToolkit::ScannedToolkit(Toolkit toolkit) : toolkit_(std::move(toolkit)) {
    const Transcript dry_run(ask_nvcc(toolkit_.nvcc, {"--dryrun", "-cubin", "unit.cu"}).output);
    for (const std::string& word : shell_words(dry_run.setting("INCLUDES"))) {
        if (word.starts_with("-I") && headers_.empty())
            headers_ = absolute_path(word.substr(2), "/");
    }
    if (headers_.empty()) headers_ = fs::path("/usr/include");
}

bool ScannedToolkit::has_arch(const std::string& name) {
    const std::size_t mark = name.find('_');
    if (mark == std::string::npos) return true;
    const std::string real = fmt::format("sm{}", name.substr(mark));
    if (std::ranges::count(toolkit_.archs, real) > 0) return true;
    // nvcc does not list the archs that have a suffix.
    return probed_archs_.get(real, [&] {
        const Words question{"--dryrun", "-cubin", fmt::format("-arch={}", real), "unit.cu"};
        return !contains(ask_nvcc(toolkit_.nvcc, question).output,
                         fmt::format("{}'", name.substr(mark)));
    });
}

std::vector<CodeTarget> ScannedToolkit::usable_targets(const std::vector<CodeTarget>& targets,
                                                       Words& lacking) {
    const auto lacks = [&](const std::string& name) {
        if (has_arch(name)) return false;
        add_once(lacking, CodeTarget{name}.real_archs().front());
        return true;
    };
    std::vector<CodeTarget> usable;
    for (CodeTarget target : targets) {
        if (lacks(target.arch)) continue;
        const bool lost_codes = std::erase_if(target.codes, lacks) > 0;
        if (!lost_codes || !target.codes.empty()) usable.push_back(std::move(target));
    }
    return usable;
}

Words ScannedToolkit::with_own_headers(const Words& flags) const {
    Words fitted;
    for (const std::string& flag : flags) {
        const std::optional<HeaderFlag> header = header_flag_of(flag);
        if (header && header->within.empty()) {
            fitted.push_back(header->start + headers_.native());
        } else if (header && is_there(headers_ / header->within)) {
            fitted.push_back(header->start + (headers_ / header->within).native());
        } else if (!header || !header->is_toolkits_own()) {
            fitted.push_back(flag);
        }
    }
    return fitted;
}

bool ScannedToolkit::has_header_folder(const fs::path& name) const {
    return is_there(headers_ / name) || is_there(headers_ / "cccl" / name);
}

Words without_toolkit_headers(const Words& flags) {
    Words neutral;
    for (const std::string& flag : flags) {
        const std::optional<HeaderFlag> header = header_flag_of(flag);
        if (header && header->start == "-include=") {
            neutral.push_back(header->start + header->within.native());
        } else if (!header || !header->is_toolkits_own()) {
            neutral.push_back(flag);
        }
    }
    return neutral;
}

}  // namespace miscue
