#include "runner/scan/compile_flags.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "base/support/error.hpp"
#include "base/support/files.hpp"
#include "runner/program/options.hpp"
#include "runner/program/passed_flags.hpp"

namespace miscue {
namespace {

/// The names in `[a,b]`, `"a,b"` or `arch=a,code=b`.
Words names_in_list(std::string list) {
    std::ranges::replace_if(list, [](char c) { return contains("[]\"'\\ ", {&c, 1}); }, ',');
    Words names;
    for (const std::string_view name : split(list, ',')) {
        require_plain_flag(name);
        names.emplace_back(name);
    }
    return names;
}

CodeTarget read_gencode(const std::string& value) {
    CodeTarget target;
    for (const std::string& name : names_in_list(value)) {
        if (name.starts_with("arch=")) {
            target.arch = name.substr(5);
        } else if (name != "code=") {
            target.codes.push_back(without(name, "code="));
        }
    }
    if (target.arch.empty() || target.codes.empty()) {
        throw UsageError(fmt::format("cannot read `--generate-code {}`", printable(value)));
    }
    return target;
}

/// Takes a command's options one by one, and leaves the usual ones to `sort_flags`.
class CommandReader {
public:
    explicit CommandReader(const fs::path& folder) : folder_(folder) {}

    void add(const NvccOption& option) {
        switch (option.use) {
            case OptionUse::arch: add_arch(option); break;
            case OptionUse::macro: add_macros(option); break;
            case OptionUse::path: add_path(option); break;
            case OptionUse::input: add_input(option.value); break;
            case OptionUse::dropped: add_packing(option); break;
            case OptionUse::link: break;
            default:
                // These would tie the build to the toolkit that the project was configured with.
                if (option.name == "-noprof" || option.name == "--dont-use-profile") break;
                if (option.name == "-Xlinker" || option.name == "-Xnvlink") break;
                keep(option.name, option.value);
        }
        follows_unknown_ = !option.known && !usual_.empty() && usual_.back() == option.name;
    }

    CompileFlags finish() {
        const ProgramFlags sorted = sort_flags(usual_, folder_);
        Words& words = flags_.words;
        words.insert(words.begin(), sorted.compile.begin(), sorted.compile.end());
        if (sorted.relocatable) words.emplace_back("-rdc=true");
        if (sorted.link_time_optimised) words.emplace_back("-dlto");
        const Words early{"-cubin", "-fatbin", "-ptx", "-cuda", "-ltoir", "-optix-ir"};
        const bool ends_early = std::ranges::count(early, sorted.last_phase) > 0;
        words.insert(words.end(), {"-x=cu", ends_early ? sorted.last_phase : "-c"});
        if (!plain_.arch.empty()) flags_.targets.push_back(plain_);
        return std::move(flags_);
    }

private:
    void keep(const std::string& name, const std::string& value) {
        usual_.push_back(name);
        if (!value.empty()) usual_.push_back(value);
    }

    void add_arch(const NvccOption& option) {
        if (option.name == "-gencode") {
            flags_.targets.push_back(read_gencode(option.value));
        } else if (option.name == "-arch") {
            require_plain_flag(option.value);
            plain_.arch = option.value;
        } else {
            for (const std::string& name : names_in_list(option.value))
                add_once(plain_.codes, name);
        }
    }

    void add_macros(const NvccOption& option) {
        for (const std::string& macro : list_items(option.value)) {
            if (macro.find_first_of("$`\n\\") == std::string::npos) {
                keep(option.name, as_list_item(macro));
                continue;
            }
            const std::string line = macro.substr(0, macro.find('\n'));
            const std::size_t equals = line.find('=');
            const std::string name = line.substr(0, equals);
            flags_.macro_header += fmt::format("#undef {}\n", name.substr(0, name.find('(')));
            if (option.name == "-U") continue;
            flags_.macro_header +=
                fmt::format("#define {} {}\n\n", name,
                            equals == std::string::npos ? "1" : line.substr(equals + 1));
        }
    }

    /// CMake doubles a `$` for make, even here.
    void add_path(const NvccOption& option) {
        if (option.name == "-ldir") return;
        std::error_code ignored;
        const bool is_as_written = fs::exists(folder_ / option.value, ignored);
        keep(option.name, is_as_written ? option.value : replaced(option.value, "$$", "$"));
    }

    /// Only the entry's own file is compiled. A bare word may be the value of a flag newer than us.
    void add_input(const std::string& word) {
        if (word.starts_with('@')) {
            throw UsageError(fmt::format("nvcc does not read `{}`", printable(word)));
        }
        if (follows_unknown_ && word.find_first_of("./") == std::string::npos) {
            usual_.back() += fmt::format("={}", word);
        }
    }

    /// These change only the object, but a new toolkit may refuse them.
    void add_packing(const NvccOption& option) {
        const bool packs = option.name == "-Xfatbin" || option.name == "-compress-mode";
        const bool names_a_file = option.value.find_first_of("./") != std::string::npos;
        if (packs && !names_a_file && is_plain_word(option.value)) {
            flags_.words.push_back(fmt::format("{}={}", option.name, option.value));
        }
    }

    const fs::path& folder_;
    CompileFlags flags_;
    CodeTarget plain_;  ///< From `-arch` and `-code`.
    Words usual_;
    bool follows_unknown_ = false;
};

bool compiles_cuda(const std::vector<NvccOption>& options, const fs::path& source) {
    bool is_cuda = source.extension() == ".cu";
    for (const NvccOption& option : options) {
        if (option.name == "-x") is_cuda = option.value == "cu";
        if (option.name == "-E" || option.name == "-M" || option.name == "-MM") return false;
    }
    return is_cuda;
}

}  // namespace

std::string CodeTarget::flag() const {
    return codes.empty() ? fmt::format("-arch={}", arch)
                         : fmt::format("-gencode=arch={},code=[{}]", arch, join(codes, ","));
}

Words CodeTarget::real_archs() const {
    Words archs;
    for (const std::string& code : codes.empty() ? Words{arch} : codes) {
        add_once(archs, replaced(replaced(code, "compute_", "sm_"), "lto_", "sm_"));
    }
    return archs;
}

Words archs_of(const std::vector<CodeTarget>& targets) {
    Words archs;
    for (const CodeTarget& target : targets) {
        for (const std::string& arch : target.real_archs()) add_once(archs, arch);
    }
    std::ranges::sort(archs, {}, [](const std::string& arch) {
        return std::pair(arch.find_last_of("0123456789"), arch);
    });
    return archs;
}

std::optional<CompileFlags> read_compile_flags(const Words& flags, const fs::path& source,
                                               const fs::path& folder) {
    const std::vector<NvccOption> options = read_options(flags, folder);
    if (!compiles_cuda(options, source)) return std::nullopt;
    CommandReader reader(folder);
    for (const NvccOption& option : options) reader.add(option);
    return reader.finish();
}

}  // namespace miscue
