#include "runner/matrix/safe_nvcc.hpp"

#include <fmt/core.h>

#include "base/support/digest.hpp"
#include "base/support/error.hpp"
#include "base/support/files.hpp"
#include "runner/matrix/toolkit_search.hpp"

namespace miscue {
namespace {

bool survives_double_quotes(const fs::path& path) {
    return path.native().find_first_of("$`\"\\\n") == std::string::npos;
}

}  // namespace

void require_safe_toolkit_path(const fs::path& path) {
    if (survives_double_quotes(path)) return;
    throw UsageError(
        fmt::format("the toolkit path `{}` is not safe, since nvcc hands it to a shell",
                    path.string()),
        "move the toolkit to a path without $ ` \" or \\");
}

fs::path safe_nvcc(const fs::path& nvcc) {
    if (survives_double_quotes(nvcc)) return nvcc;
    const fs::path root = fs::absolute(nvcc).parent_path().parent_path();
    // Its name is the same in every run, since cache keys and printed commands hold it.
    const fs::path link = user_cache_folder() / "links" / digest_of(root.native());
    fs::path linked = link / nvcc.parent_path().filename() / nvcc.filename();
    if (!survives_double_quotes(linked)) require_safe_toolkit_path(nvcc);
    create_folders(link.parent_path());
    std::error_code error;
    fs::create_directory_symlink(root, link, error);
    if (error && error != std::errc::file_exists) {
        throw_system_error(fmt::format("write `{}`", link.string()), error.value());
    }
    return linked;
}

}  // namespace miscue
