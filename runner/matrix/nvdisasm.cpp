#include "runner/matrix/nvdisasm.hpp"

#include <algorithm>
#include <vector>

#include <fmt/core.h>

#include "base/support/error.hpp"
#include "base/support/files.hpp"
#include "base/support/memo.hpp"
#include "base/support/process.hpp"
#include "runner/matrix/toolkit_search.hpp"
#include "runner/matrix/version.hpp"

namespace miscue {
namespace {

std::vector<fs::path> nvdisasm_folders(const Toolkit& toolkit) {
    std::vector<fs::path> folders{toolkit.real_folder};
    const std::string search_path = environment_value("PATH");
    for (const std::string_view folder : split(search_path, ':')) folders.emplace_back(folder);
    folders.push_back(user_cache_folder() / nvdisasm_folder_name / "bin");
    std::error_code ignored;
    std::vector<fs::path> own(fs::directory_iterator(own_toolkits_folder(), ignored), {});
    std::ranges::sort(own);
    for (const fs::path& root : own) folders.push_back(root / "bin");
    return folders;
}

/// A plan asks for each of its columns.
const std::string& remembered_version(const fs::path& nvdisasm) {
    static Memo<fs::path, std::string> versions;
    return versions.get(nvdisasm, [&] { return nvdisasm_version(nvdisasm); });
}

}  // namespace

std::string nvdisasm_version(const fs::path& nvdisasm) try {
    const ProcessResult answer = run_process({{nvdisasm, "--version"}}, Seconds(60));
    const std::size_t mark = answer.output.find(", V");
    if (!answer.succeeded() || mark == std::string::npos) return {};
    const std::string rest = answer.output.substr(mark + 3);
    const std::string version = rest.substr(0, rest.find_first_not_of("0123456789."));
    return is_version_number(version) ? version : "";
} catch (const SetupError&) {
    return {};
}

std::optional<fs::path> find_nvdisasm(const Toolkit& toolkit, int arch) {
    if (const std::string named = environment_value("MISCUE_NVDISASM"); !named.empty()) {
        if (named == "none") return std::nullopt;
        if (remembered_version(named).empty()) {
            throw SetupError(fmt::format("`{}` does not answer as nvdisasm does", named),
                             "set MISCUE_NVDISASM to that program's path, or to `none`");
        }
        return fs::absolute(named);
    }
    std::optional<fs::path> newest;
    std::string newest_version;
    for (const fs::path& folder : nvdisasm_folders(toolkit)) {
        if (folder.empty() || !is_program(folder / "nvdisasm")) continue;
        const fs::path program = fs::absolute(folder / "nvdisasm");
        const std::string& version = remembered_version(program);
        const int major = major_of_version(version);
        const bool reads_it =
            major >= major_of_version(toolkit.version) && (arch >= 75 || major <= 12);
        if (reads_it && version_precedes(newest_version, version)) {
            newest = program;
            newest_version = version;
        }
    }
    return newest;
}

}  // namespace miscue
