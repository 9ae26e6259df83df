#include "runner/program/linker.hpp"

#include <algorithm>
#include <array>
#include <cctype>

#include <fmt/core.h>

#include "base/support/error.hpp"
#include "base/support/installation.hpp"
#include "runner/program/compiled_file.hpp"

namespace miscue {
namespace {

/// These begin the names of both the libraries and their functions.
constexpr std::array<std::string_view, 19> nvidia_libraries{
    "cublas", "cufft", "curand",   "cusparse", "cusolver",     "nvrtc",  "npp",
    "cudnn",  "nccl",  "cutensor", "cupti",    "cufile",       "nvjpeg", "nvjitlink",
    "nvml",   "nvtx",  "cudss",    "nvfatbin", "nvptxcompiler"};

/// `name` is as after `-l`.
bool is_nvidia_library(const std::string& name) {
    return is_of_nvidia_library(name) || name == "cuda" || name.starts_with("cudart") ||
           name == "cudadevrt" || name == "culibos" || name == "nvToolsExt" || name == "nvidia-ml";
}

bool is_nvidia_library_file(const fs::path& file) {
    const std::string name = file.filename();
    return name.starts_with("lib") && !name.ends_with(".o") &&
           is_nvidia_library(name.substr(3, name.find('.') - 3));
}

void append_words(Words& words, const Words& more) {
    words.insert(words.end(), more.begin(), more.end());
}

/// Throws if the link failed for a reason that is no verdict on the program.
void refuse_hopeless_link(const NvccRun& run, bool is_sanitised) {
    if (!run.failed) return;
    if (std::ranges::count(undefined_symbols_in(run.messages), "main") > 0) {
        throw MissingMain("the program has no `main`",
                          "name all of its files, or add `-- -c` to check only the build");
    }
    for (const std::string_view line : split(run.messages, '\n')) {
        const bool is_missing = contains(line, ": cannot find ") ||
                                contains(line, "unable to find library") ||
                                contains(line, "Could not open input file");
        if (is_missing && !(is_sanitised && contains(line, "san"))) {
            throw SetupError(fmt::format("a library is missing: {}", trim(line)),
                             "install it, or name its folder with `-L`");
        }
    }
}

Executable executable_from(NvccRun run, const ProgramFlags& flags, const fs::path& folder) {
    refuse_hopeless_link(run,
                         std::ranges::count(flags.compile, "-Xcompiler=-fsanitize=address") > 0);
    if (!run.failed) return {.path = folder / "program"};
    run.failed->failure.stage = Blame::linker;
    return {.failed = std::move(run.failed)};
}

}  // namespace

bool is_of_nvidia_library(const std::string& name) {
    const std::string lower = lower_case(name);
    return std::ranges::any_of(nvidia_libraries,
                               [&](std::string_view start) { return lower.starts_with(start); });
}

Words undefined_symbols_in(std::string_view messages) {
    Words names;
    for (const std::string_view line : split(messages, '\n')) {
        for (const std::string_view mark : {"ndefined reference to ", "undefined symbol: "}) {
            const std::size_t at = line.find(mark);
            if (at == std::string_view::npos) continue;
            std::string_view name = line.substr(at + mark.size());
            if (name.starts_with('`') || name.starts_with('\'')) name.remove_prefix(1);
            add_once(names, std::string(name.substr(0, name.find_first_of("'@"))));
        }
    }
    return names;
}

Words Linker::link_arguments(const ProgramFlags& flags, const std::vector<fs::path>& objects,
                             bool with_nvidia_libraries) {
    Words arguments = target_flags(flags, arch_);
    append_words(arguments, workshop_.safe_flags(flags.compile));
    for (const fs::path& object : objects) {
        if (!with_nvidia_libraries && is_nvidia_library_file(object)) continue;
        if (object.extension() != ".so" && !contains(object.filename().native(), ".so.")) {
            arguments.push_back(workshop_.safe_input(object));
            continue;
        }
        const std::string folder = workshop_.safe_path(object.parent_path());
        append_words(arguments, {"-Xlinker=--no-as-needed," + workshop_.safe_path(object).string(),
                                 "-Xlinker=-rpath," + folder});
    }
    for (const std::string& flag : workshop_.safe_flags(flags.link)) {
        const bool is_nvidias = flag.starts_with("-cuda") ||
                                (flag.starts_with("-l") && is_nvidia_library(flag.substr(2)));
        if (with_nvidia_libraries || !is_nvidias) arguments.push_back(flag);
    }
    return arguments;
}

fs::path Linker::archive(const std::vector<fs::path>& objects) {
    const fs::path folder = workshop_.new_folder();
    Words arguments{"-lib", "-o", "libprogram.a"};
    for (const fs::path& object : objects) arguments.push_back(workshop_.safe_input(object));
    if (const NvccRun run = workshop_.run(arguments, folder); run.failed) {
        throw SetupError("cannot make a static library: " + run.messages);
    }
    return folder / "libprogram.a";
}

DeviceLinkResult Linker::link_device_code(const ProgramFlags& flags,
                                          const std::vector<fs::path>& objects) {
    const fs::path folder = workshop_.new_folder();
    Words arguments = link_arguments(flags, objects, false);
    append_words(arguments, {"-dlink", "--keep", "--no-compress", "-o", "linked.o"});
    NvccRun run = workshop_.run(arguments, folder);
    // The host's link takes from the device runtime only what dynamic parallelism needs.
    DeviceLinkResult result{.host_inputs = {folder / "linked.o", "-lcudadevrt"}};
    refuse_hopeless_link(run, false);
    result.failed = std::move(run.failed);
    result.cubin = std::make_shared<const std::string>(kept_file(folder, ".cubin"));
    return result;
}

Executable Linker::link_for_gpu(const ProgramFlags& flags, const std::vector<fs::path>& objects) {
    const fs::path folder = workshop_.new_folder();
    Words arguments = link_arguments(flags, objects, true);
    append_words(arguments, {"-o", "program"});
    return executable_from(workshop_.run(arguments, folder), flags, folder);
}

Executable Linker::link_with_stand_in(const ProgramFlags& flags,
                                      const std::vector<fs::path>& objects, Words device_inputs) {
    const fs::path folder = workshop_.new_folder();
    Words arguments = link_arguments(flags, objects, false);
    std::erase(arguments, "-Xcompiler=-static");
    append_words(arguments, stand_in_inputs(flags));
    // The runtime that nvcc links brings in these three, and programs rely on that.
    append_words(arguments, {"-cudart=none", "-cudadevrt=none", "-nodlink", "-lrt", "-lpthread",
                             "-ldl", "-o", "program"});
    append_words(arguments, device_inputs);

    // The linker itself says what is missing. Most programs lack nothing, and link once.
    Words stubbed;
    for (;;) {
        NvccRun run = workshop_.run(arguments, folder);
        Words missing = run.failed ? undefined_symbols_in(run.messages) : Words{};
        const bool needs_device_link = std::ranges::any_of(missing, [](const std::string& name) {
            return name.starts_with("__cudaRegisterLinkedBinary");
        });
        if (needs_device_link && device_inputs.empty()) {
            DeviceLinkResult linked = link_device_code(flags, objects);
            if (linked.failed) return {.failed = std::move(linked.failed)};
            device_inputs = std::move(linked.host_inputs);
            append_words(arguments, device_inputs);
            continue;
        }
        std::erase_if(missing, [&](const std::string& name) {
            return std::ranges::count(stubbed, name) > 0 || !is_nvidia_function(name);
        });
        if (missing.empty()) return executable_from(std::move(run), flags, folder);
        append_words(stubbed, missing);
        arguments.push_back(compile_stubs(flags, missing));
    }
}

const Words& Linker::stand_in_inputs(const ProgramFlags& flags) {
    return stand_in_inputs_.get(0, [&] {
        const fs::path library = installation_folder() / "lib/miscue/libmiscue_runtime.so";
        if (!fs::exists(library)) {
            throw SetupError(fmt::format("the stand-in runtime `{}` is missing", library.string()),
                             "build or install miscue again");
        }
        const std::string folder = workshop_.safe_path(library.parent_path());
        Words inputs{"-Xlinker=--no-as-needed", "-Xlinker=-rpath," + folder, "-L" + folder,
                     "-lmiscue_runtime"};

        const fs::path sources = workshop_.new_folder();
        std::error_code ignored;
        fs::copy(installation_folder() / "share/miscue/runtime", sources,
                 fs::copy_options::recursive, ignored);
        for (const fs::directory_entry& entry : fs::directory_iterator(sources)) {
            if (entry.path().extension() == ".cpp") inputs.push_back(compile_helper(flags, entry));
        }
        return inputs;
    });
}

std::string Linker::compile_helper(const ProgramFlags& flags, const fs::path& source) {
    Words arguments{"-c", "-w", "-Xcompiler=-fPIC", "-o", "helper.o", source};
    for (const std::string& flag : workshop_.safe_flags(flags.compile)) {
        if (flag.starts_with("-ccbin=")) arguments.push_back(flag);
    }
    const fs::path folder = workshop_.new_folder();
    if (const NvccRun run = workshop_.run(arguments, folder); run.failed) {
        throw SetupError(fmt::format("cannot build the stand-in runtime with nvcc {}: {}",
                                     workshop_.toolkit().version, run.failed->failure.message));
    }
    return folder / "helper.o";
}

std::string Linker::compile_stubs(const ProgramFlags& flags, const Words& names) {
    std::string text = "void miscue_uncovered_call(const char* name);\n";
    for (const std::string& name : names) {
        text += fmt::format("void {0}(void) {{ miscue_uncovered_call(\"{0}\"); }}\n", name);
    }
    const fs::path source = workshop_.new_folder() / "uncovered.c";
    write_file(source, text);
    return compile_helper(flags, source);
}

bool Linker::is_nvidia_function(const std::string& name) {
    const auto fits_a_c_name = [](unsigned char c) { return std::isalnum(c) != 0 || c == '_'; };
    if (!std::ranges::all_of(name, fits_a_c_name)) return false;
    if (name.starts_with("__cudaRegisterLinkedBinary")) return false;
    if (name.starts_with("__cuda") || name.starts_with("cudaProfiler") ||
        is_of_nvidia_library(name)) {
        return true;
    }
    if (!name.starts_with("cu")) return false;
    // Users call their own functions `cudaAdd` too, so the toolkit's headers decide.
    const std::string& declarations = declarations_.get(0, [&] {
        std::string text;
        std::error_code ignored;
        for (const fs::directory_entry& entry : fs::directory_iterator(headers_, ignored)) {
            if (entry.path().filename().native().starts_with("cuda")) {
                text += try_read_file(entry).value_or("");
            }
        }
        return text;
    });
    const std::string stem = name.substr(0, std::min(name.find("_v"), name.find("_pt")));
    return contains(declarations, " " + stem + "(");
}

}  // namespace miscue
