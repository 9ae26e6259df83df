#include "runner/source/worker_build.hpp"

#include <algorithm>
#include <csignal>
#include <iterator>

#include <fmt/core.h>

#include "base/support/error.hpp"
#include "base/support/process.hpp"
#include "runner/build/shortage.hpp"
#include "runner/matrix/compiler_environment.hpp"
#include "runner/source/added_checks.hpp"
#include "runner/source/clang.hpp"
#include "runner/source/rejections.hpp"
#include "runner/source/rewrite.hpp"

namespace miscue::source {
namespace {

constexpr Seconds clang_time_limit(300);
constexpr unsigned most_translations = 3;
constexpr const char* cannot_build = "clang cannot build the source for the CPU: ";

/// Left out, since CUDA defines or accepts them: shifts into the sign bit, float division by zero,
/// and pointers that are only formed. A null pointer shows when it is used.
constexpr const char* fatal_checks =
    "alignment,float-cast-overflow,integer-divide-by-zero,return,shift-exponent,"
    "signed-integer-overflow,unreachable";

/// Ends the build.
struct Obstacle {
    std::string reason;
};

void append(Words& words, const Words& more) {
    words.insert(words.end(), more.begin(), more.end());
}

fs::path toolkit_headers(const Toolkit& toolkit) {
    const fs::path root = toolkit.real_folder.parent_path();
    for (const fs::path& folder :
         {root / "targets/x86_64-linux/include", root / "include", fs::path("/usr/include")}) {
        if (fs::exists(folder / "cuda_runtime.h")) return folder;
    }
    throw Obstacle{fmt::format("there is no cuda_runtime.h under {}", root.string())};
}

/// Those that nvcc defines, but for the two that the prelude has to hold back.
Words nvcc_macros(const ProgramFlags& flags, const Toolkit& toolkit, Arch arch) {
    const int number = 10 * arch.number;
    Words macros{fmt::format("-DMISCUE_CUDA_ARCH={}", number),
                 fmt::format("-D__CUDA_ARCH_LIST__={}", number), "-D__NVCC__"};
    const std::vector<std::string_view> version = split(toolkit.version, '.');
    for (std::size_t at = 0; const char* part : {"MAJOR", "MINOR", "BUILD"}) {
        const std::string_view value = at < version.size() ? version[at] : "0";
        macros.push_back(fmt::format("-D__CUDACC_VER_{}__={}", part, value));
        if (at++ < 2) macros.push_back(fmt::format("-D__CUDA_API_VER_{}__={}", part, value));
    }
    const auto has_flag = [&](std::string_view part) {
        return std::ranges::any_of(flags.compile, [&](const std::string& flag) {
            return flag.starts_with('-') && flag.ends_with(part);
        });
    };
    if (arch.suffix == 'a') {
        append(macros, {fmt::format("-D__CUDA_ARCH_FEAT_SM{}_ALL", arch.number),
                        fmt::format("-D__CUDA_ARCH_SPECIFIC__={}", number)});
    }
    if (arch.suffix != 0)
        macros.push_back(fmt::format("-D__CUDA_ARCH_FAMILY_SPECIFIC__={}", number));
    if (flags.relocatable) macros.emplace_back("-D__CUDACC_RDC__");
    if (flags.debug) macros.emplace_back("-D__CUDACC_DEBUG__");
    if (has_flag("extended-lambda")) macros.emplace_back("-D__CUDACC_EXTENDED_LAMBDA__");
    if (has_flag("relaxed-constexpr")) macros.emplace_back("-D__CUDACC_RELAXED_CONSTEXPR__");
    return macros;
}

/// These need nvcc's own built-ins. `text` is a path, or a message that names one.
void refuse_nvidia_libraries(std::string_view text) {
    for (const auto& [part, library] :
         {std::pair{"thrust/", "Thrust"}, {"cub/", "CUB"}, {"cuda/", "libcu++"}}) {
        if (text.starts_with(part)) {
            throw Obstacle{
                fmt::format("the source engine cannot build code that uses {}", library)};
        }
    }
}

std::string first_error(const ProcessResult& result) {
    if (result.timed_out) return "it took too long";
    for (const std::string_view line : split(result.output, '\n')) {
        if (contains(line, "error: ")) return printable(line);
    }
    return result.exit.signal != 0 ? "it died by " + signal_name(result.exit.signal)
                                   : fmt::format("it exited with status {}", result.exit.status);
}

class WorkerBuilder {
public:
    WorkerBuilder(const ProgramFlags& flags, const Toolkit& toolkit, Arch arch, fs::path folder)
        : flags_(flags),
          folder_(std::move(folder)),
          toolkit_headers_(toolkit_headers(toolkit)),
          macros_(nvcc_macros(flags, toolkit, arch)),
          standard_("-std=" + (flags.standard.empty() ? "gnu++17" : flags.standard)) {}

    void add(const fs::path& source) {
        const fs::path stem = folder_ / std::to_string(objects_.size());
        const fs::path text = stem.string() + ".ii";
        const fs::path object = stem.string() + ".o";
        preprocess(fs::absolute(source), text);
        rewrite_file(text);
        compile(text, object);
        std::string bytes = read_file(object);
        std::ranges::move(defined_symbols(bytes), std::back_inserter(own_symbols_));
        weaken_undefined_symbols(bytes);
        write_file(object, bytes);
        objects_.push_back(object.string());
    }

    WorkerBuild link() {
        build_.program = folder_ / "worker";
        // The worker's constructor must come first among those of its priority, and a weak
        // reference takes nothing out of an archive.
        Words words{"-no-pie",
                    "-fsanitize=address,undefined",
                    "-o",
                    build_.program.string(),
                    "-Wl,--no-as-needed,--whole-archive",
                    (clang_.archives / "libmiscue_source_worker.a").string(),
                    (clang_.archives / "libmiscue_source_intrinsics.a").string(),
                    "-Wl,--no-whole-archive"};
        if (!clang_.linker.empty()) words.push_back("--ld-path=" + clang_.linker.string());
        append(words, objects_);
        check(run_clang(words));
        const std::string program = read_file(build_.program);
        build_.names = Names(own_symbols_, defined_symbols(program));
        build_.shared_variables = section_extent(program, shared_section);
        return std::move(build_);
    }

private:
    [[nodiscard]] ProcessResult run_clang(const Words& arguments) const {
        Command command{{clang_.compiler.string(), "-Wno-everything", "-fno-crash-diagnostics"},
                        folder_,
                        compiler_environment(folder_)};
        append(command.words, arguments);
        ProcessResult result = run_process(command, clang_time_limit);
        refuse_shortage(shortage_of_disk(folder_));
        if ((result.exit.signal == SIGKILL && !result.timed_out) ||
            contains(result.output, "unable to execute command: Killed")) {
            throw SetupError("clang got SIGKILL, as when memory runs out");
        }
        return result;
    }

    static void check(const ProcessResult& result) {
        if (result.succeeded()) return;
        if (contains(result.output, "No space left on device")) {
            throw SetupError("clang found the disk full", "free some space, or set TMPDIR");
        }
        throw Obstacle{cannot_build + first_error(result)};
    }

    void preprocess(const fs::path& source, const fs::path& output) const {
        Words words{"-E", "-Wfatal-errors", standard_, "-o", output.string()};
        append(words, macros_);
        append(words, flags_.macros);
        // Ours come first, also if the user names the toolkit's folder.
        for (const char* own : {"cuda", "intrinsics/headers"}) {
            append(words, {"-isystem", (clang_.headers / own).string()});
        }
        append(words, {"-isystem", toolkit_headers_.string(), "-include", "prelude.hpp"});
        for (std::size_t at = 0; at + 1 < flags_.includes.size(); at += 2) {
            const std::string& option = flags_.includes[at];
            const fs::path path = flags_.includes[at + 1];
            if (option == "-include") {
                append(words, {option, path.string()});
            } else if (!fs::exists(path / "crt/host_defines.h")) {
                append(words, {"-I", path.string()});
            }
        }
        append(words, {"-idirafter", clang_.gcc_headers.string()});
        // clang may need these for its C++ library. nvcc never sees them, so they hide no header.
        for (const char* name : {"CPATH", "CPLUS_INCLUDE_PATH"}) {
            const std::string folders = environment_value(name);
            for (const std::string_view folder : split(folders, ':')) {
                append(words, {"-idirafter", std::string(folder)});
            }
        }
        append(words, {"-x", "c++", source.string()});
        const ProcessResult result = run_clang(words);
        if (const std::string error = first_error(result); error.ends_with("' file not found")) {
            refuse_nvidia_libraries(error.substr(error.rfind(" '") + 2));
        }
        check(result);
    }

    void rewrite_file(const fs::path& file) {
        const std::string text = read_file(file);
        Preprocessed code(text);
        const std::string toolkit_prefix = toolkit_headers_.string() + "/";
        for (const Preprocessed::Stretch& stretch : code.stretches()) {
            if (!stretch.is_system && !stretch.file.empty()) {
                build_.user_files.insert(fs::path(stretch.file).lexically_normal());
            } else if (stretch.file.starts_with(toolkit_prefix)) {
                refuse_nvidia_libraries(stretch.file.substr(toolkit_prefix.size()));
            }
        }
        write_file(file, rewrite(code, flags_.relocatable));
        build_.rewritten.push_back(file);
    }

    /// Makes LLVM's text, without the functions that clang rejects.
    void translate(const fs::path& file, const std::string& output, Words words) {
        append(words, {"-S", "-emit-llvm", "-Xclang", "-disable-llvm-passes", "-o", output});
        append(words, {"-ferror-limit=0", "-fno-caret-diagnostics", "-fno-spell-checking"});
        append(words, {"-Xclang", "-fno-diagnostics-use-presumed-location", file.string()});
        for (unsigned tries = 1;; ++tries) {
            const ProcessResult result = run_clang(words);
            if (result.succeeded()) return;
            const std::string text = read_file(file);
            Preprocessed code(text);
            const auto rejections = read_rejections(result.output, file.string(), code);
            if (rejections.empty()) check(result);
            if (build_.rejection.empty()) build_.rejection = rejections[0].message;
            if (const Rejection* const lasting = empty_rejected_functions(code, rejections)) {
                throw Obstacle{cannot_build + lasting->message};
            }
            if (tries == most_translations) throw Obstacle{cannot_build + rejections[0].message};
            write_file(file, code.edited());
        }
    }

    /// Unoptimised code makes every access that the source does, and exploits nothing undefined.
    void compile(const fs::path& text, const fs::path& object) {
        const std::string llvm_text = fs::path(text).replace_extension(".ll").string();
        Words words{"-O0", standard_, "-fsanitize-coverage=bb,trace-pc"};
        append(words, {"-gline-tables-only", "-gdwarf-4", "-fno-pic", "-fstack-clash-protection"});
        append(words, {"-ffp-contract=off", "-fsigned-char", "-ftrivial-auto-var-init=zero"});
        append(words, {"-fno-threadsafe-statics", "-fno-builtin-printf"});
        append(words, {fmt::format("-fsanitize=address,array-bounds,{}", fatal_checks),
                       fmt::format("-fno-sanitize-recover={}", fatal_checks)});
        if (clang_.version >= 15) words.emplace_back("-fstrict-flex-arrays=1");
        if (clang_.version < 16) {
            words.emplace_back(
                "-enable-trivial-auto-var-init-zero-knowing-it-will-be-removed-from-clang");
        }
        // From 18 on, templates are mangled in a way that nvcc does not follow.
        if (clang_.version >= 18) words.emplace_back("-fclang-abi-compat=17");

        translate(text, llvm_text, words);
        write_file(llvm_text, with_added_checks(read_file(llvm_text)));
        append(words, {"-c", "-o", object.string(), llvm_text});
        check(run_clang(words));
    }

    const Clang& clang_ = find_clang();
    const ProgramFlags& flags_;
    fs::path folder_;
    fs::path toolkit_headers_;
    Words macros_;
    std::string standard_;
    Words objects_;
    std::vector<ElfSymbol> own_symbols_;
    WorkerBuild build_;
};

}  // namespace

WorkerBuild build_worker(const std::vector<fs::path>& sources, const ProgramFlags& flags,
                         const Toolkit& toolkit, Arch arch, const fs::path& folder) try {
    if (!find_clang().obstacle.empty()) return {.obstacle = find_clang().obstacle};
    WorkerBuilder builder(flags, toolkit, arch, folder);
    for (const fs::path& source : sources) builder.add(source);
    return builder.link();
} catch (const Obstacle& obstacle) {
    return {.obstacle = obstacle.reason};
}

}  // namespace miscue::source
