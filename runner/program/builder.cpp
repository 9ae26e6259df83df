#include "runner/program/builder.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "base/support/error.hpp"
#include "base/support/memo.hpp"
#include "base/support/suggest.hpp"
#include "base/support/task_pool.hpp"
#include "runner/matrix/host_choice.hpp"
#include "runner/program/compiled_file.hpp"
#include "runner/program/edits.hpp"
#include "runner/program/linker.hpp"
#include "runner/program/shell_words.hpp"

namespace miscue {
namespace {

std::vector<InputFile> inputs_of(const Program& program, const ProgramFlags& flags) {
    std::vector<fs::path> paths = program.files;
    paths.insert(paths.end(), flags.files.begin(), flags.files.end());
    std::vector<InputFile> inputs;
    for (const fs::path& path : paths) {
        InputFile input = input_file(absolute_path(path, program.folder), flags.language);
        if (std::ranges::count(inputs, input.path, &InputFile::path) == 0) {
            inputs.push_back(std::move(input));
        }
    }
    if (inputs.empty()) throw UsageError("no file was given", "name the program's sources");
    return inputs;
}

std::vector<fs::path> paths_of_kind(const std::vector<InputFile>& inputs, InputFile::Kind kind) {
    std::vector<fs::path> paths;
    for (const InputFile& input : inputs) {
        if (input.kind == kind) paths.push_back(input.path);
    }
    return paths;
}

[[noreturn]] void refuse_flags(const Toolkit& toolkit, const std::string& messages) {
    constexpr std::string_view mark = "Unknown option '";
    if (const std::size_t at = messages.find(mark); at != std::string::npos) {
        const std::string rest = messages.substr(at + mark.size());
        throw unknown_name("nvcc flag", rest.substr(0, rest.find_first_of("'=")),
                           nvcc_options(toolkit));
    }
    const std::size_t fatal = messages.find("nvcc fatal");
    if (fatal == std::string::npos || contains(messages, "Could not open") ||
        contains(messages, "host compiler")) {
        throw SetupError(fmt::format("nvcc {} cannot work: {}", toolkit.version, messages));
    }
    throw UsageError(fmt::format("nvcc {} refuses the flags: {}", toolkit.version,
                                 trim(messages.substr(messages.find(':', fatal) + 1))));
}

/// Has nvcc check the flags, and gives the folder of the toolkit's headers.
fs::path try_flags(Workshop& workshop, const ProgramFlags& flags, Arch arch) {
    Words question = target_flags(flags, arch);
    question.insert(question.end(), {"--dryrun", "-c", "trial.cu"});
    for (const Words& part : {flags.compile, flags.link}) {
        for (std::string& flag : workshop.safe_flags(part)) question.push_back(std::move(flag));
    }
    const ProcessResult answer = ask_nvcc(workshop.toolkit().nvcc, question);
    const Transcript dry_run(answer.output);
    if (!answer.succeeded()) {
        refuse_flags(workshop.toolkit(), printable(join(dry_run.messages, "; ")));
    }
    std::error_code ignored;
    for (const std::string& word : shell_words(dry_run.setting("INCLUDES"))) {
        if (word.starts_with("-I")) return fs::weakly_canonical(word.substr(2), ignored);
    }
    return "/usr/include";
}

/// What to give nvcc for the user's last phase. The rest of the way is the builder's.
std::string phase_for(const std::string& last_phase) {
    const Words early{"-cubin", "-fatbin", "-ptx", "-cuda", "-ltoir", "-optix-ir"};
    return std::ranges::count(early, last_phase) > 0 ? last_phase : "-c";
}

/// `-Xptxas=-O1` as `-Xptxas -O1`, and `-I=/a` as `-I/a`.
Words as_people_type(const std::string& flag) {
    const std::size_t equals = flag.find('=');
    if (flag.starts_with("-I=") || flag.starts_with("-L="))
        return {flag.substr(0, 2) + flag.substr(3)};
    if (flag.starts_with("-X")) return {flag.substr(0, equals), flag.substr(equals + 1)};
    return {flag};
}

}  // namespace

struct ProgramBuilder::State {
    struct Product {
        Build build;
        std::vector<fs::path> objects;
        Words device_inputs;
    };

    State(Program given, Toolkit toolkit, Arch target, unsigned most_jobs, Seconds time_limit)
        : program(std::move(given)),
          flags(sort_flags(program.flags, program.folder)),
          inputs(inputs_of(program, flags)),
          arch(target),
          jobs(std::max(most_jobs, 1U)),
          workshop(std::move(toolkit), jobs, time_limit),
          headers(try_flags(workshop, flags, arch)),
          linker(workshop, arch, headers) {}

    State(Program given, ProgramFlags sorted, Toolkit toolkit, Arch target)
        : program(std::move(given)),
          flags(std::move(sorted)),
          arch(target),
          jobs(1),
          workshop(std::move(toolkit), jobs, Seconds(0)),
          linker(workshop, arch, headers) {}

    CompiledFile compile(const Variant& variant, std::size_t index, const std::string& phase) {
        CompiledFile made =
            compile_file(workshop, inputs[index], flags_for(variant, flags), arch, phase);
        refuse_edits_since(start, inputs[index], made, workshop);
        return made;
    }

    const CompiledFile& whole_file(const Variant& variant, std::size_t index) {
        return whole_files.get(
            {variant, index}, [&] { return compile(variant, index, phase_for(flags.last_phase)); });
    }

    CompiledFile device_half(const Variant& variant, std::size_t index) {
        if (inputs[index].kind != InputFile::Kind::cuda) return {};
        CompiledFile half = compile(variant, index, "-cubin");
        // Without the host's pass, nvcc may derive the module id from another definition.
        if (half.failed || !contains(half.ptx, half.module_id) ||
            half.module_id == whole_file({}, index).module_id) {
            return half;
        }
        return whole_file(variant, index);
    }

    [[nodiscard]] bool is_archived(const fs::path& source) const {
        return std::ranges::any_of(program.archived, [&](const fs::path& file) {
            return absolute_path(file, program.folder) == source;
        });
    }

    Product product_of(const Variant& variant, bool whole) {
        std::vector<CompiledFile> files(inputs.size());
        for_each_index(inputs.size(), jobs, [&](std::size_t i) {
            files[i] = whole ? whole_file(variant, i) : device_half(variant, i);
        });
        Product product;
        Build& build = product.build;
        std::vector<fs::path> members;
        for (std::size_t i = 0; i < files.size(); ++i) {
            CompiledFile& file = files[i];
            if (file.failed) return {.build = {.failed = file.failed}};
            if (!file.warnings.empty()) build.warnings += file.warnings + "\n";
            if (!file.object.empty()) {
                (is_archived(inputs[i].path) ? members : product.objects).push_back(file.object);
            }
            if (inputs[i].kind != InputFile::Kind::cuda) continue;
            build.modules.push_back({.sources = {inputs[i].path},
                                     .ptx = {std::move(file.ptx)},
                                     .preprocessed = {file.preprocessed},
                                     .cubin = file.cubin});
        }
        if (!members.empty()) product.objects.push_back(linker.archive(members));
        const ProgramFlags used = flags_for(variant, flags);
        if (used.relocatable && (flags.last_phase.empty() || flags.last_phase == "-dlink")) {
            join_modules(product, used);
        }
        return product;
    }

    void join_modules(Product& product, const ProgramFlags& used) {
        DeviceLinkResult linked = linker.link_device_code(used, product.objects);
        DeviceModule all{.ptx_is_final = !used.link_time_optimised, .cubin = linked.cubin};
        for (DeviceModule& module : product.build.modules) {
            all.sources.push_back(module.sources.front());
            all.preprocessed.push_back(module.preprocessed.front());
            all.ptx.push_back(std::move(module.ptx.front()));
        }
        product.build.modules.clear();
        product.build.failed = std::move(linked.failed);
        if (!product.build.failed && !all.sources.empty()) product.build.modules = {std::move(all)};
        product.device_inputs = std::move(linked.host_inputs);
    }

    const Product& objects(const Variant& variant) {
        {
            const std::scoped_lock lock(mutex);
            begun.push_back(variant);
        }
        return products.get(variant, [&] { return product_of(variant, true); });
    }

    /// A whole build that has this device code, if one has been begun.
    std::optional<Variant> begun_with_device_code_of(const Variant& wanted) {
        const std::scoped_lock lock(mutex);
        for (const Variant& variant : begun) {
            Variant device = variant;
            device.sanitised_host = wanted.sanitised_host;
            // The user's own flags are never stood in for.
            if (variant == wanted || (device == wanted && wanted.debug)) return variant;
        }
        return std::nullopt;
    }

    fs::file_time_type start = fs::file_time_type::clock::now();
    Program program;
    ProgramFlags flags;
    std::vector<InputFile> inputs;
    Arch arch;
    unsigned jobs;
    Workshop workshop;
    fs::path headers;
    Linker linker;
    std::mutex mutex;
    std::vector<Variant> begun;
    Memo<std::pair<Variant, std::size_t>, CompiledFile> whole_files;
    Memo<Variant, Product> products;
    Memo<Variant, Build> device_codes;
    Memo<std::pair<Variant, Runtime>, Executable> executables;
};

ProgramBuilder::ProgramBuilder(Program program, Toolkit toolkit, Arch arch, unsigned jobs,
                               Seconds time_limit)
    : state_(std::make_unique<State>(std::move(program), std::move(toolkit), arch, jobs,
                                     time_limit)) {}

ProgramBuilder::ProgramBuilder(Program program, ProgramFlags flags, Toolkit toolkit, Arch arch)
    : state_(std::make_unique<State>(std::move(program), std::move(flags), std::move(toolkit),
                                     arch)) {}

ProgramBuilder::~ProgramBuilder() = default;

const Program& ProgramBuilder::program() const {
    return state_->program;
}

const ProgramFlags& ProgramBuilder::flags() const {
    return state_->flags;
}

const Toolkit& ProgramBuilder::toolkit() const {
    return state_->workshop.toolkit();
}

Arch ProgramBuilder::arch() const {
    return state_->arch;
}

Seconds ProgramBuilder::time_limit() const {
    return state_->workshop.time_limit();
}

std::vector<fs::path> ProgramBuilder::cuda_sources() const {
    return paths_of_kind(state_->inputs, InputFile::Kind::cuda);
}

std::vector<fs::path> ProgramBuilder::host_sources() const {
    return paths_of_kind(state_->inputs, InputFile::Kind::host);
}

const Build& ProgramBuilder::objects(const Variant& variant) {
    return state_->objects(variant).build;
}

const Build& ProgramBuilder::device_code(const Variant& variant) {
    // A device link needs objects.
    if (flags_for(variant, flags()).relocatable || !flags().last_phase.empty()) {
        return objects(variant);
    }
    if (const std::optional<Variant> whole = state_->begun_with_device_code_of(variant)) {
        const Build& build = objects(*whole);
        if (!build.failed) return build;
    }
    return state_->device_codes.get(variant,
                                    [&] { return state_->product_of(variant, false).build; });
}

const Executable& ProgramBuilder::executable(const Variant& variant, Runtime runtime) {
    return state_->executables.get({variant, runtime}, [&] {
        if (!flags().last_phase.empty()) {
            throw UsageError(
                fmt::format("with `{}` there is no program to run", flags().last_phase));
        }
        const State::Product& product = state_->objects(variant);
        if (product.build.failed) return Executable{.failed = product.build.failed};
        const ProgramFlags used = flags_for(variant, flags());
        return runtime == Runtime::real ? state_->linker.link_for_gpu(used, product.objects)
                                        : state_->linker.link_with_stand_in(used, product.objects,
                                                                            product.device_inputs);
    });
}

std::optional<FailedBuild> ProgramBuilder::unrepeated_crash() const {
    return state_->workshop.unrepeated_crash();
}

std::optional<std::size_t> ProgramBuilder::module_of(const Variant& variant,
                                                     const std::string& fatbin) {
    const std::vector<DeviceModule>& modules = objects(variant).modules;
    for (std::size_t i = 0; i < modules.size(); ++i) {
        const std::shared_ptr<const std::string>& cubin = modules[i].cubin;
        if (cubin && !cubin->empty() && contains(fatbin, *cubin)) return i;
    }
    return std::nullopt;
}

Words ProgramBuilder::plain_command(const Variant& variant) const {
    const ProgramFlags used = flags_for(variant, flags());
    Words command = target_flags(used, arch());
    command.insert(command.begin(), toolkit().nvcc);
    const auto add_flags = [&](const Words& sorted) {
        for (const std::string& flag : sorted) {
            for (std::string& word : as_people_type(flag)) command.push_back(std::move(word));
        }
    };
    add_flags(host_compiler_flags(toolkit().nvcc, used.compile));
    add_flags(used.compile);
    if (!used.language.empty()) command.insert(command.end(), {"-x", used.language});
    if (!used.last_phase.empty()) command.push_back(used.last_phase);
    for (const InputFile& input : state_->inputs) {
        const fs::path near = input.path.lexically_relative(program().folder);
        const bool is_near =
            !near.empty() && !near.native().starts_with("..") && !near.native().starts_with('-');
        command.push_back(is_near ? near : input.path);
    }
    add_flags(used.link);
    return command;
}

bool ProgramBuilder::is_users_file(const std::string& file) const {
    const fs::path path = real_path(file);
    if (std::ranges::count(state_->inputs, path, &InputFile::path) > 0) return true;
    // What nvcc generates has a bare name, or lies in the workshop.
    if (!path.is_absolute() || state_->workshop.holds(path)) return false;
    std::error_code ignored;
    const std::string real = fs::weakly_canonical(path, ignored);
    const Words others{state_->headers, toolkit().real_folder, "/usr/include", "/usr/lib",
                       "/usr/local/include"};
    return fs::exists(real, ignored) && !contains(real, "/include/c++/") &&
           !contains(real, "/lib/gcc/") && !contains(real, "/lib/clang/") &&
           !contains(real, "/sysroot/usr/") && !contains(real, "/share/miscue/") &&
           std::ranges::none_of(others, [&](const std::string& folder) {
               return !folder.empty() && real.starts_with(folder + "/");
           });
}

fs::path ProgramBuilder::real_path(const std::string& file) const {
    const fs::path path = state_->workshop.with_real_paths(file);
    return path.is_absolute() ? absolute_path(path, "/") : path;
}

}  // namespace miscue
