#include "runner/scan/project.hpp"

#include <algorithm>
#include <map>
#include <tuple>

#include <fmt/core.h>

#include "base/support/error.hpp"
#include "base/support/files.hpp"
#include "runner/scan/invocation.hpp"

namespace miscue {
namespace {

struct ProjectRoots {
    fs::path source;
    fs::path build;
};

/// Empty unless CMake configured this folder or one above it.
ProjectRoots cmake_roots(fs::path folder) {
    constexpr std::string_view key = "CMAKE_HOME_DIRECTORY:INTERNAL=";
    for (; folder.has_relative_path(); folder = folder.parent_path()) {
        const std::string cache = try_read_file(folder / "CMakeCache.txt").value_or("");
        for (const std::string_view line : split(cache, '\n')) {
            if (line.starts_with(key)) return {trim(line.substr(key.size())), folder};
        }
    }
    return {};
}

bool lies_under(const fs::path& file, const fs::path& folder) {
    return !folder.empty() && std::ranges::mismatch(folder, file).in1 == folder.end();
}

/// The folders above a checkout differ between machines, so they are left out.
fs::path path_in_project(const DatabaseEntry& entry, const ProjectRoots& roots) {
    const bool is_source = lies_under(entry.file, roots.source);
    if (lies_under(entry.file, roots.build) &&
        !(is_source && lies_under(roots.source, roots.build))) {
        return "build" / entry.file.lexically_relative(roots.build);
    }
    if (is_source) return entry.file.lexically_relative(roots.source);
    fs::path shared = roots.source.empty() ? entry.folder : roots.source;
    while (shared.has_relative_path() && !lies_under(entry.file, shared)) {
        shared = shared.parent_path();
    }
    return entry.file.lexically_relative(shared);
}

std::string output_of(const Words& flags) {
    const auto flag = std::ranges::find(flags, "-o");
    return flags.end() - flag >= 2 ? flag[1] : "";
}

/// CMake's objects lie under `CMakeFiles/TARGET.dir`.
std::string cmake_target_of(const fs::path& output) {
    fs::path previous;
    for (const fs::path& part : output) {
        if (previous == "CMakeFiles" && part.extension() == ".dir") return part.stem();
        previous = part;
    }
    return {};
}

std::string configuration_of(const Words& flags) {
    constexpr std::string_view mark = "-DCMAKE_INTDIR=";
    for (const std::string& flag : flags) {
        if (flag.starts_with(mark)) return without(without(flag.substr(mark.size()), "\""), "\\");
    }
    return "project";
}

std::optional<ProjectFile> project_file_of(const DatabaseEntry& entry, const Invocation& invocation,
                                           const ProjectRoots& roots) {
    ProjectFile file{.path = printable(path_in_project(entry, roots).native()),
                     .profile = printable(configuration_of(invocation.flags)),
                     .source = entry.file,
                     .other_compiler = invocation.other_compiler};
    const std::string target = printable(cmake_target_of(output_of(invocation.flags)));
    file.name = target.empty() ? file.path : fmt::format("{}/{}", target, file.path);
    file.family = target.empty() ? "files" : target;
    try {
        if (invocation.is_nvcc) {
            const auto flags = read_compile_flags(invocation.flags, entry.file, invocation.folder);
            if (!flags) return std::nullopt;
            file.flags = *flags;
        }
    } catch (const UsageError& error) {
        file.problem = error.what();
    }
    file.arch = file.flags.targets.empty() ? "default" : join(archs_of(file.flags.targets), ",");
    return file;
}

/// Of commands with one name, a repeat is left out, and one that differs gets a number.
std::vector<ProjectFile> with_distinct_names(std::vector<ProjectFile> files) {
    const auto key = [](const ProjectFile& file) { return std::tie(file.name, file.profile); };
    // By what they are, since the order of a database may change from night to night.
    std::ranges::sort(files, {}, [](const ProjectFile& file) {
        return std::tie(file.name, file.profile, file.arch, file.flags, file.source,
                        file.other_compiler, file.problem);
    });
    const auto repeats =
        std::ranges::unique(files, [&](const ProjectFile& a, const ProjectFile& b) {
            return key(a) == key(b) && std::tie(a.source, a.flags, a.other_compiler, a.problem) ==
                                           std::tie(b.source, b.flags, b.other_compiler, b.problem);
        });
    files.erase(repeats.begin(), repeats.end());
    std::map<std::pair<std::string, std::string>, unsigned> uses;
    for (ProjectFile& file : files) {
        const unsigned use = ++uses[{file.name, file.profile}];
        if (use > 1) file.name += fmt::format("#{}", use);
    }
    std::ranges::sort(files, {}, key);
    return files;
}

}  // namespace

std::vector<ProjectFile> read_project(const fs::path& database) {
    std::map<fs::path, ProjectRoots> roots;
    std::vector<ProjectFile> files;
    for (const DatabaseEntry& entry : read_database(database)) {
        const Invocation invocation = invocation_of(entry);
        if (!invocation.is_nvcc && invocation.other_compiler.empty()) continue;
        if (!roots.contains(entry.folder)) roots[entry.folder] = cmake_roots(entry.folder);
        if (auto file = project_file_of(entry, invocation, roots[entry.folder])) {
            files.push_back(std::move(*file));
        }
    }
    return with_distinct_names(std::move(files));
}

}  // namespace miscue
