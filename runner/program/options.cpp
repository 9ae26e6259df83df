#include "runner/program/options.hpp"

#include <algorithm>
#include <cctype>
#include <optional>

#include <fmt/core.h>

#include "base/support/encoding.hpp"
#include "base/support/error.hpp"
#include "base/support/files.hpp"
#include "runner/program/shell_words.hpp"

namespace miscue {
namespace {

struct OptionRow {
    std::string_view name;
    std::string_view long_name;
    bool takes_value;
    OptionUse use;
};

/// Every option that takes a value, and the switches that matter to us. Others go to nvcc as typed.
const std::vector<OptionRow>& option_rows() {
    using enum OptionUse;
    static const std::vector<OptionRow> rows{
        {"-D", "define-macro", true, macro},
        {"-U", "undefine-macro", true, macro},
        {"-I", "include-path", true, path},
        {"-isystem", "system-include", true, path},
        {"-include", "pre-include", true, path},
        {"-ccbin", "compiler-bindir", true, path},
        {"-ldir", "libdevice-directory", true, path},
        {"-L", "library-path", true, path},
        {"-Xcompiler", "compiler-options", true, passed_on},
        {"-Xlinker", "linker-options", true, passed_on},
        {"-Xptxas", "ptxas-options", true, passed_on},
        {"-Xnvlink", "nvlink-options", true, passed_on},
        {"-Xcicc", "cicc-options", true, passed_on},
        {"-Xcudafe", "cudafe-options", true, passed_on},
        {"-arch", "gpu-architecture", true, arch},
        {"-code", "gpu-code", true, arch},
        {"-gencode", "generate-code", true, arch},
        {"-l", "library", true, link},
        {"-cudart", "cudart", true, link},
        {"-cudadevrt", "cudadevrt", true, link},
        {"-nodlink", "no-device-link", false, link},
        {"-optf", "options-file", true, options_file},

        {"-c", "compile", false, phase},
        {"-dc", "device-c", false, phase},
        {"-dw", "device-w", false, phase},
        {"-dlink", "device-link", false, phase},
        {"-cubin", "cubin", false, phase},
        {"-fatbin", "fatbin", false, phase},
        {"-ptx", "ptx", false, phase},
        {"-cuda", "cuda", false, phase},
        {"-ltoir", "ltoir", false, phase},
        {"-optix-ir", "optix-ir", false, phase},
        {"-lib", "lib", false, phase},
        {"-shared", "shared", false, phase},

        {"-x", "x", true, compile},
        {"-O", "optimize", true, compile},
        {"-Ofc", "Ofast-compile", true, compile},
        {"-g", "debug", false, compile},
        {"-G", "device-debug", false, compile},
        {"-lineinfo", "generate-line-info", false, compile},
        {"-src-in-ptx", "source-in-ptx", false, compile},
        {"-dopt", "dopt", true, compile},
        {"-dlto", "dlink-time-opt", false, compile},
        {"-lto", "lto", false, compile},
        {"-gen-opt-lto", "gen-opt-lto", false, compile},
        {"-rdc", "relocatable-device-code", true, compile},
        {"-std", "std", true, compile},
        {"-m", "machine", true, compile},
        {"-m64", "m64", false, compile},
        {"-e", "entries", true, compile},
        {"-maxrregcount", "maxrregcount", true, compile},
        {"-use_fast_math", "use_fast_math", false, compile},
        {"-ftz", "ftz", true, compile},
        {"-prec-div", "prec-div", true, compile},
        {"-prec-sqrt", "prec-sqrt", true, compile},
        {"-fmad", "fmad", true, compile},
        {"-restrict", "restrict", false, compile},
        {"-default-stream", "default-stream", true, compile},
        {"-allow-unsupported-compiler", "allow-unsupported-compiler", false, compile},
        {"-w", "disable-warnings", false, compile},
        {"-Werror", "Werror", true, compile},
        {"-diag-error", "diag-error", true, compile},
        {"-diag-suppress", "diag-suppress", true, compile},
        {"-diag-warn", "diag-warn", true, compile},
        {"-opt-info", "optimization-info", true, compile},
        {"-ftemplate-depth", "ftemplate-depth", true, compile},
        {"-ftemplate-backtrace-limit", "ftemplate-backtrace-limit", true, compile},
        {"-target-dir", "target-directory", true, compile},
        {"-static-global-template-stub", "static-global-template-stub", true, compile},
        {"-device-entity-has-hidden-visibility", "device-entity-has-hidden-visibility", true,
         compile},
        {"-split-compile", "split-compile", true, compile},
        {"-split-compile-extended", "split-compile-extended", true, compile},
        {"-jtd", "jump-table-density", true, compile},
        {"-device-stack-protector", "device-stack-protector", true, compile},
        {"-frandom-seed", "frandom-seed", true, compile},
        {"-sanitize", "sanitize", true, compile},
        {"-brief-diag", "brief-diagnostics", true, compile},

        {"-o", "output-file", true, dropped},
        {"-odir", "output-directory", true, dropped},
        {"-objtemp", "objdir-as-tempdir", false, dropped},
        {"-keep", "keep", false, dropped},
        {"-keep-dir", "keep-dir", true, dropped},
        {"-save-temps", "save-temps", false, dropped},
        {"-time", "time", true, dropped},
        {"-fdevice-time-trace", "fdevice-time-trace", true, dropped},
        {"-MD", "generate-dependencies-with-compile", false, dropped},
        {"-MMD", "generate-nonsystem-dependencies-with-compile", false, dropped},
        {"-MP", "generate-dependency-targets", false, dropped},
        {"-MF", "dependency-output", true, dropped},
        {"-MT", "dependency-target-name", true, dropped},
        {"-v", "verbose", false, dropped},
        {"-dryrun", "dryrun", false, dropped},
        {"-res-usage", "resource-usage", false, dropped},
        {"-pg", "profile", false, dropped},
        {"-t", "threads", true, dropped},
        {"-jobserver", "jobserver", false, dropped},
        {"-link", "link", false, dropped},
        {"-run", "run", false, dropped},
        {"-arbin", "archiver-binary", true, dropped},
        {"-Xarchive", "archive-options", true, dropped},
        {"-Xfatbin", "fatbin-options", true, dropped},
        {"-no-compress", "no-compress", false, dropped},
        {"-compress-mode", "compress-mode", true, dropped},

        {"-E", "preprocess", false, refused},
        {"-M", "generate-dependencies", false, refused},
        {"-MM", "generate-nonsystem-dependencies", false, refused},
        {"-fdevice-syntax-only", "fdevice-syntax-only", false, refused},
        {"-clean", "clean-targets", false, refused},
        {"-run-args", "run-args", true, refused},
        {"-r", "relocatable-link", false, refused},
        {"-hls", "host-linker-script", true, refused},
        {"-h", "help", false, refused},
        {"-V", "version", false, refused},
        {"-code-ls", "list-gpu-code", false, refused},
        {"-arch-ls", "list-gpu-arch", false, refused},
    };
    return rows;
}

const OptionRow* row_named(std::string_view name) {
    const auto found = std::ranges::find_if(option_rows(), [&](const OptionRow& row) {
        return name == row.name || (name.starts_with("--") && name.substr(2) == row.long_name);
    });
    return found != option_rows().end() ? &*found : nullptr;
}

/// The value of these may follow the letter at once, as in `-O3`.
bool has_joined_value(std::string_view word) {
    if (word.size() < 3) return false;
    const bool digit_follows = std::isdigit(static_cast<unsigned char>(word[2])) != 0;
    return contains("DUILl", word.substr(1, 1)) ||
           (contains("Otm", word.substr(1, 1)) && digit_follows);
}

/// Reads the option at `at`, and steps over its value if that is a word of its own.
NvccOption option_at(const Words& flags, std::size_t& at) {
    const std::string& word = flags[at];
    if (!word.starts_with('-')) return {.value = word, .use = OptionUse::input};
    const std::size_t equals = word.find('=');
    const OptionRow* row = row_named(std::string_view(word).substr(0, equals));
    std::optional<std::string> value;
    if (row != nullptr && equals != std::string::npos) {
        value = word.substr(equals + 1);
    } else if (row == nullptr && has_joined_value(word)) {
        row = row_named(std::string_view(word).substr(0, 2));
        value = word.substr(2);
    }
    if (row == nullptr || (value && !row->takes_value)) return {.name = word, .known = false};
    if (row->takes_value && !value && at + 1 < flags.size()) value = flags[++at];
    if (row->takes_value && value.value_or("").empty()) {
        throw UsageError(fmt::format("the nvcc flag `{}` needs a value", printable(word)));
    }
    return {std::string(row->name), value.value_or(""), row->use};
}

void read_options_into(std::vector<NvccOption>& options, const Words& flags, const fs::path& folder,
                       int depth) {
    constexpr int deepest = 15;
    for (std::size_t at = 0; at < flags.size(); ++at) {
        NvccOption option = option_at(flags, at);
        if (option.use != OptionUse::options_file) {
            options.push_back(std::move(option));
            continue;
        }
        for (const std::string& name : list_items(option.value)) {
            const std::optional<std::string> text = try_read_file(folder / name);
            if (!text || depth == deepest) {
                throw UsageError(fmt::format("the options file `{}` {}", printable(name),
                                             text ? "includes itself" : "cannot be read"));
            }
            refuse_wide_text(*text, name);
            read_options_into(options, shell_words(without(*text, "\xEF\xBB\xBF")), folder,
                              depth + 1);
        }
    }
}

}  // namespace

std::vector<NvccOption> read_options(const Words& flags, const fs::path& folder) {
    std::vector<NvccOption> options;
    read_options_into(options, flags, folder, 0);
    return options;
}

Words list_items(std::string_view value) {
    Words items(1);
    bool quoted = false;
    for (std::size_t i = 0; i < value.size(); ++i) {
        if (value[i] == '\\' && i + 1 < value.size()) {
            items.back() += value[++i];
        } else if (value[i] == ',' && !quoted) {
            items.emplace_back();
        } else {
            quoted = quoted != (value[i] == '"');
            items.back() += value[i];
        }
    }
    std::erase(items, "");
    return items;
}

std::string as_list_item(std::string_view item) {
    std::string escaped;
    for (const char c : item) {
        if (c == '\\' || c == ',' || c == '"') escaped += '\\';
        escaped += c;
    }
    return escaped;
}

}  // namespace miscue
