#include "runner/program/compiled_file.hpp"

#include <unistd.h>

#include <algorithm>
#include <cerrno>

#include <fmt/core.h>

#include "base/support/digest.hpp"
#include "base/support/error.hpp"
#include "runner/cases/source_limits.hpp"

namespace miscue {
namespace {

/// A module id ends in a hash and the compiler's process id if the file defines no external name.
bool holds_process_id(std::string_view module_id) {
    constexpr std::size_t hash_length = 8;
    const std::vector<std::string_view> parts = split(module_id, '_');
    return parts.size() > 2 && parts[parts.size() - 2].size() == hash_length &&
           parts.back().find_first_not_of("0123456789") == std::string_view::npos;
}

CompiledFile compile_once(Workshop& workshop, const InputFile& file, Words arguments,
                          const std::string& phase) {
    const fs::path folder = workshop.new_folder();
    const fs::path source = workshop.safe_input(file.path);
    if (source != file.path) {
        arguments.insert(
            arguments.begin(),
            "-Xcompiler=-iquote" + workshop.safe_path(file.path.parent_path()).string());
    }
    arguments.insert(arguments.end(), {phase, "--keep", "--no-compress", source});
    NvccRun run = workshop.run(arguments, folder);
    if (run.failed) {
        run.failed->source = file.path;
        return {.failed = std::move(run.failed)};
    }

    CompiledFile compiled{.warnings = std::move(run.messages),
                          .preprocessed = kept_path(folder, ".cpp1.ii"),
                          .ptx = kept_file(folder, ".ptx"),
                          .module_id = kept_file(folder, ".module_id")};
    if (std::string cubin = kept_file(folder, ".cubin"); !cubin.empty()) {
        compiled.cubin = std::make_shared<const std::string>(std::move(cubin));
    }
    if (phase == "-c") compiled.object = folder / source.filename().replace_extension(".o");
    // These two are much of what was kept.
    std::error_code ignored;
    for (const char* ending : {".cpp4.ii", ".cudafe1.cpp"}) {
        fs::remove(folder / source.filename().replace_extension(ending), ignored);
    }
    return compiled;
}

}  // namespace

InputFile input_file(const fs::path& path, const std::string& language) {
    using Kind = InputFile::Kind;
    const std::string shown = printable(path.string());
    if (::access(path.c_str(), R_OK) != 0) {
        throw UsageError(
            fmt::format("cannot read `{}`: {}", shown, std::generic_category().message(errno)));
    }
    if (!fs::is_regular_file(path)) {
        throw UsageError(fmt::format("`{}` is not a file", shown), "name the program's sources");
    }
    const std::string ending = path.extension();
    if (ending == ".o" || ending == ".a" || ending == ".so" || ending == ".obj" ||
        contains(path.filename().native(), ".so.")) {
        return {path, Kind::ready_built};
    }
    require_within_limits(path);
    if (!language.empty()) return {path, language == "cu" ? Kind::cuda : Kind::host};
    if (ending == ".cu") return {path, Kind::cuda};
    if (ending == ".c" || ending == ".cc" || ending == ".cpp" || ending == ".cxx") {
        return {path, Kind::host};
    }
    throw UsageError(fmt::format("cannot tell what kind of file `{}` is", shown),
                     "name .cu, .cpp, .c, .o or .a files and no headers, or add `-- -x cu`");
}

Words target_flags(const ProgramFlags& flags, Arch arch) {
    const std::string real = arch.name();
    const auto other = flags.virtual_archs.find(real);
    const bool has_other = other != flags.virtual_archs.end();
    const std::string from = has_other ? other->second : "compute" + real.substr(2);
    if (flags.link_time_optimised) return {"-arch=" + real, "-rdc=true", "-dlto"};
    // For an arch with a suffix, `-arch` would compile a second time without it.
    Words words{has_other || arch.suffix != 0
                    ? fmt::format("-gencode=arch={0},code=[{1},{0}]", from, real)
                    : "-arch=" + real};
    if (flags.relocatable) words.emplace_back("-rdc=true");
    return words;
}

fs::path kept_path(const fs::path& folder, std::string_view ending) {
    std::error_code ignored;
    fs::path found;
    for (const fs::directory_entry& entry : fs::directory_iterator(folder, ignored)) {
        // Of `a.compute_90.ptx` and `a.compute_90a.ptx`, the second is wanted.
        if (entry.path().native().ends_with(ending)) found = std::max(found, entry.path());
    }
    return found;
}

std::string kept_file(const fs::path& folder, std::string_view ending) {
    const fs::path path = kept_path(folder, ending);
    return path.empty() ? "" : read_file(path);
}

CompiledFile compile_file(Workshop& workshop, const InputFile& file, const ProgramFlags& flags,
                          Arch arch, const std::string& phase) {
    if (file.kind == InputFile::Kind::ready_built) {
        return {.object = file.path};
    }
    Words arguments = target_flags(flags, arch);
    for (std::string& flag : workshop.safe_flags(flags.compile)) {
        arguments.push_back(std::move(flag));
    }
    if (!flags.language.empty()) arguments.push_back("-x=" + flags.language);
    if (file.kind == InputFile::Kind::host) return compile_once(workshop, file, arguments, "-c");

    CompiledFile compiled = compile_once(workshop, file, arguments, phase);
    if (!flags.last_phase.empty() || !holds_process_id(compiled.module_id) ||
        !contains(compiled.ptx, compiled.module_id)) {
        return compiled;
    }
    // Its names would differ from build to build. One external definition steadies them.
    const fs::path anchor = workshop.new_folder() / "anchor.h";
    write_file(anchor, fmt::format("int miscue_anchor_{} = 1;\n", digest_of(file.path.native())));
    arguments.push_back("-include=" + anchor.string());
    return compile_once(workshop, file, arguments, phase);
}

}  // namespace miscue
