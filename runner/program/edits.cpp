#include "runner/program/edits.hpp"

#include <set>

#include <fmt/core.h>

#include "base/support/error.hpp"

namespace miscue {
namespace {

/// The preprocessor marks the start of each file with `# 1 "/path"`.
std::set<std::string> files_marked_in(std::string_view preprocessed) {
    constexpr std::string_view mark = "\n# 1 \"/";
    std::set<std::string> files;
    for (std::size_t at = 0; (at = preprocessed.find(mark, at)) != std::string_view::npos;) {
        at += mark.size() - 1;
        files.emplace(preprocessed.substr(at, preprocessed.find('"', at) - at));
    }
    return files;
}

}  // namespace

void refuse_edits_since(fs::file_time_type begun, const InputFile& source,
                        const CompiledFile& compiled, const Workshop& workshop) {
    std::set<std::string> files =
        files_marked_in(try_read_file(compiled.preprocessed).value_or(""));
    files.insert(source.path);
    for (const std::string& named : files) {
        const fs::path file = workshop.with_real_paths(named);
        std::error_code error;
        const fs::file_time_type written = fs::last_write_time(file, error);
        // A time in the future is that of another clock, and says nothing.
        if (error || written <= begun || written > fs::file_time_type::clock::now() ||
            workshop.holds(file) || !fs::is_regular_file(file, error)) {
            continue;
        }
        throw SetupError(fmt::format("`{}` was edited while miscue built it", file.string()),
                         "start again");
    }
}

}  // namespace miscue
