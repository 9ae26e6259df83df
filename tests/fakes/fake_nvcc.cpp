// Stands in for nvcc, and crashes, hangs or lies on request.
//
// It lives at ROOT/bin/nvcc, logs each build to ROOT/calls and the variables of every start to
// ROOT/environment, and obeys the rules in ROOT/rules. A rule is a line: an action, then words that
// must all be in the arguments or the input. The action `lie:BEHAVIOUR` makes the kernel named by
// the first word behave so on the fake driver.
// ROOT/version may hold another version than 13.0.1.
#include <elf.h>
#include <unistd.h>

#include <algorithm>
#include <csignal>
#include <cstdlib>
#include <fstream>

#include <fmt/core.h>

#include "base/support/files.hpp"
#include "base/support/text.hpp"

namespace miscue {
namespace {

using Action = std::pair<std::string, std::string>;

struct Invocation {
    fs::path root = fs::read_symlink("/proc/self/exe").parent_path().parent_path();
    Words arguments;
    std::string input;

    [[nodiscard]] bool has(std::string_view word) const {
        return std::ranges::count(arguments, word) > 0;
    }

    /// The action and first word of each rule that applies.
    [[nodiscard]] std::vector<Action> actions() const {
        const std::string rules = try_read_file(root / "rules").value_or("");
        const std::string context = join(arguments, " ") + "\n" + input;
        std::vector<Action> found;
        for (const std::string_view rule : split(rules, '\n')) {
            const auto words = split(rule, ' ');
            if (std::all_of(words.begin() + 1, words.end(),
                            [&](std::string_view word) { return contains(context, word); })) {
                found.emplace_back(words[0], words.size() > 1 ? words[1] : "");
            }
        }
        return found;
    }
};

[[noreturn]] void leave(int status, std::string_view message) {
    fmt::print("{}\n", message);
    std::exit(status);
}

void answer_questions(const Invocation& call) {
    if (call.has("--version")) {
        const std::string version = try_read_file(call.root / "version").value_or("13.0.1");
        leave(0, fmt::format("Cuda compilation tools, release {}, V{}",
                             version.substr(0, version.rfind('.')), version));
    }
    for (const auto& [action, first_word] : call.actions()) {
        if (action == "unknown") {
            leave(1, fmt::format("nvcc fatal   : Unknown option '{}'", first_word));
        }
        if (action == "no-host") leave(1, "Failed to preprocess host compiler properties.");
    }
    if (call.has("--list-gpu-code")) leave(0, "sm_75\nsm_80\nsm_90");
    if (call.has("--help")) leave(0, "--generate-line-info    (-lineinfo)\n--verbose    (-v)");
    if (call.has("-arch=sm_120")) leave(1, "nvcc fatal   : Unsupported gpu architecture 'sm_120'");
    for (const char* unknown : {"-lineinf", "--Ofast-compile=max"}) {
        if (call.has(unknown)) leave(1, fmt::format("nvcc fatal   : Unknown option '{}'", unknown));
    }
    if (call.has("--dryrun")) {
        leave(0, fmt::format("#$ _HERE_={}/bin\n#$ gcc -E unit.cu\n#$ cicc -fmad=1\n#$ ptxas",
                             call.root.string()));
    }
}

[[noreturn]] void hang_with_a_child(const fs::path& root) {
    std::signal(SIGTERM, SIG_IGN);
    std::signal(SIGINT, SIG_IGN);
    std::fflush(stdout);
    ::fork();
    std::ofstream(root / "hanging", std::ios::app) << ::getpid() << "\n";
    ::sleep(100);
    std::exit(1);
}

/// As cicc does on a full disk, after which nvcc removes its files.
[[noreturn]] void fill_disk_and_crash() {
    constexpr int most_mebibytes = 64;
    const std::string mebibyte(1 << 20, 'x');
    std::ofstream filler("filler");
    for (int i = 0; i < most_mebibytes && filler; ++i) filler << mebibyte;
    fs::remove("filler");
    leave(139, "Segmentation fault");
}

/// `edit:FILE` adds a line to it, and `touch:FILE` only changes its date.
void meddle_with_file(const std::string& action) {
    const fs::path file = action.substr(action.find(':') + 1);
    if (action.starts_with("edit:")) std::ofstream(file, std::ios::app) << "\n";
    fs::last_write_time(file, fs::file_time_type::clock::now());
}

void misbehave(const Invocation& call) {
    for (const auto& [action, first_word] : call.actions()) {
        if (action == "crash") leave(139, "Segmentation fault");
        if (action == "reject") leave(2, "unit.cu(7): error: expected a \";\" <&\x01\xff>");
        if (action == "disk-full") leave(255, "ptxas fatal   : Internal error: writing file");
        if (action == "new-host") leave(1, "#error -- unsupported GNU version!");
        if (action == "abort") leave(134, "Aborted");
        if (action.starts_with("crash-every:") &&
            split(read_file(call.root / "calls"), '\n').size() % std::stoul(action.substr(12)) ==
                0) {
            leave(139, "Segmentation fault");
        }
        if (action == "killed") leave(137, "Killed");
        if (action == "killed-silently") leave(137, "");
        if (action == "killed-once" && fs::create_directory(call.root / "killed"))
            leave(137, "Killed");
        if (action == "kill-nvcc") std::raise(SIGKILL);
        if (action == "bad-alloc") {
            leave(134, "terminate called after throwing an instance of 'std::bad_alloc'\nAborted");
        }
        if (action == "fill-disk") fill_disk_and_crash();
        if (action.starts_with("edit:") || action.starts_with("touch:")) meddle_with_file(action);
        if (action == "no-output") leave(0, "");
        if (action == "hang") hang_with_a_child(call.root);
        if (action == "crash-once" && fs::create_directory(call.root / "crashed")) {
            leave(139, "Segmentation fault");
        }
    }
}

Words kernels_in(const std::string& source) {
    constexpr std::string_view mark = "__global__ void ";
    Words kernels;
    for (std::size_t at = 0; (at = source.find(mark, at)) != std::string::npos;) {
        at += mark.size();
        kernels.push_back(source.substr(at, source.find('(', at) - at));
    }
    return kernels;
}

/// An ELF file with a section for each kernel that reads `<KERNEL=BEHAVIOUR>`.
std::string cubin_for(const Invocation& call) {
    std::string file(sizeof(Elf64_Ehdr), '\0');
    std::string names(1, '\0');
    std::vector<Elf64_Shdr> sections;
    const auto add_section = [&](std::size_t name, const std::string& contents) {
        sections.push_back({.sh_name = static_cast<Elf64_Word>(name),
                            .sh_type = SHT_PROGBITS,
                            .sh_offset = file.size(),
                            .sh_size = contents.size()});
        file += contents;
    };
    for (const std::string& kernel : kernels_in(call.input)) {
        std::string behaviour = "right";
        for (const auto& [action, first_word] : call.actions()) {
            if (action.starts_with("lie:") && first_word == kernel) behaviour = action.substr(4);
        }
        if (behaviour == "absent") continue;
        add_section(names.size(), fmt::format("<{}={}>", kernel, behaviour));
        names += ".text." + kernel + '\0';
    }
    add_section(0, names);
    const Elf64_Ehdr header{.e_ident = {ELFMAG0, ELFMAG1, ELFMAG2, ELFMAG3, ELFCLASS64},
                            .e_machine = EM_CUDA,
                            .e_shoff = file.size(),
                            .e_shnum = static_cast<Elf64_Half>(sections.size()),
                            .e_shstrndx = static_cast<Elf64_Half>(sections.size() - 1)};
    file.replace(0, sizeof header, reinterpret_cast<const char*>(&header), sizeof header);
    return file.append(reinterpret_cast<const char*>(sections.data()),
                       sections.size() * sizeof(Elf64_Shdr));
}

void log_environment(const fs::path& root) {
    std::string lines;
    for (char** variable = environ; *variable != nullptr; ++variable)
        lines.append(*variable).push_back('\n');
    std::ofstream(root / "environment", std::ios::app) << lines;
}

void build(Invocation call) {
    log_environment(call.root);
    answer_questions(call);
    // miscue's commands end in `INPUT -o OUTPUT`, or for a user's program in `INPUT`.
    const bool names_output = call.has("-o");
    const std::string input = call.arguments.at(call.arguments.size() - (names_output ? 3 : 1));
    const std::string output =
        names_output ? call.arguments.back() : fs::path(input).stem().string() + ".ptx";
    call.input = read_file(input);
    std::ofstream(call.root / "calls", std::ios::app)
        << fmt::format("{} kernels={} injected={} folder={}\n", join(call.arguments, " "),
                       kernels_in(call.input).size(), environment_value("NVCC_APPEND_FLAGS"),
                       environment_value("TMPDIR"));
    if (input == "unit.cu") {
        write_file("unit.d", fmt::format("unit.o: unit.cu \\\n {}/header.h\n", call.root.string()));
    }
    fmt::print("#$ {} {}\n", output == "unit.cubin" ? "ptxas" : "\"$CICC_PATH/cicc\"", input);
    misbehave(call);
    write_file(output, output == "unit.cubin" ? cubin_for(call) : call.input);
    // As ptxas does on a full disk.
    if (std::ranges::count(call.actions(), "cut-output", &Action::first) > 0) {
        fs::resize_file(output, fs::file_size(output) / 2);
    }
}

}  // namespace
}  // namespace miscue

int main(int argc, char** argv) try {
    miscue::build({.arguments = {argv + 1, argv + argc}});
} catch (const std::exception& error) {
    std::puts(error.what());
    return 1;
}
