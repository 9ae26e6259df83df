#include "runner/program/passed_flags.hpp"

#include <algorithm>
#include <initializer_list>
#include <map>

#include <fmt/core.h>

#include "base/support/error.hpp"
#include "base/support/files.hpp"
#include "runner/program/shell_words.hpp"

namespace miscue {
namespace {

using Names = std::initializer_list<std::string_view>;

bool starts_with_any(std::string_view word, Names starts) {
    return std::ranges::any_of(starts, [&](std::string_view s) { return word.starts_with(s); });
}

/// The words for one stage, read from left to right.
class StageFlags {
public:
    StageFlags(std::string stage, const Words& words, const fs::path& folder,
               std::vector<NvccOption>& options)
        : stage_(std::move(stage)), words_(words), folder_(folder), options_(options) {}

    void unpack() {
        for (; at_ < words_.size(); ++at_) {
            if (!skip_output() && !lift_to_nvcc() && !pass_input_path()) pass_plain();
        }
    }

private:
    [[nodiscard]] const std::string& word() const { return words_[at_]; }
    [[nodiscard]] bool is_for_host() const { return stage_ == "-Xcompiler"; }
    [[nodiscard]] bool is_for_linker() const { return stage_ == "-Xlinker"; }

    /// If the word is one of these options, steps over its value and gives that.
    std::optional<std::string> value_of(Names names) {
        for (const std::string_view name : names) {
            if (!word().starts_with(name)) continue;
            std::string rest = word().substr(name.size());
            if (rest.empty()) return at_ + 1 < words_.size() ? words_[++at_] : "";
            if (rest.starts_with('=')) return rest.substr(1);
            if (rest.starts_with('/') || (name.size() == 2 && name != "-o")) return rest;
        }
        return std::nullopt;
    }

    bool skip_output() {
        if (value_of({"-o", "--output", "--output-file", "-MF", "-MT", "-MQ", "-dumpdir",
                      "-dumpbase", "-aux-info", "-Map", "--Map", "--dependency-file"})) {
            return true;
        }
        return is_for_host() &&
               starts_with_any(word(), {"-MD", "-MMD", "-MP", "-Wp,-M", "-Wa,-a", "-save-temps",
                                        "-fdump-", "-fopt-info", "-fprofile-", "-ftest-coverage",
                                        "--coverage", "-pg", "-fdiagnostics-", "-ftime-"});
    }

    bool lift_to_nvcc() {
        if (!is_for_host() && !is_for_linker()) return false;
        const auto lift = [&](std::string_view name, OptionUse use) {
            const std::optional<std::string> value = value_of({name});
            if (value) options_.push_back({std::string(name), as_list_item(*value), use});
            return value.has_value();
        };
        return lift("-L", OptionUse::path) || lift("-l", OptionUse::link) ||
               (is_for_host() &&
                (lift("-D", OptionUse::macro) || lift("-U", OptionUse::macro) ||
                 lift("-I", OptionUse::path) || lift("-isystem", OptionUse::path) ||
                 lift("-include", OptionUse::path)));
    }

    /// The build runs in another folder, so these paths become absolute.
    bool pass_input_path() {
        if (is_for_linker() && !word().starts_with('-') &&
            (word().ends_with(".a") || word().ends_with(".o") || contains(word(), ".so")) &&
            fs::exists(folder_ / word())) {
            pass((folder_ / word()).lexically_normal());
            return true;
        }
        for (const std::string_view name :
             {"-specs=", "--specs=", "--gcc-toolchain=", "--gcc-install-dir=",
              "-fsanitize-ignorelist=", "-fsanitize-blacklist="}) {
            if (!word().starts_with(name) || !contains(word(), "/")) continue;
            pass(std::string(name) + (folder_ / word().substr(name.size())).string());
            return true;
        }
        for (const std::string_view name :
             {"-rpath", "--rpath", "-rpath-link", "--version-script", "--dynamic-list", "--script",
              "-T", "-B", "--sysroot", "-iquote", "-idirafter", "-imacros"}) {
            const std::optional<std::string> value = value_of({name});
            if (!value) continue;
            pass(std::string(name));
            // The program is linked elsewhere, so its own folder is taken to be the working one.
            const bool from_origin = value->starts_with("$ORIGIN");
            pass((folder_ / (from_origin ? "." + value->substr(7) : *value)).lexically_normal());
            return true;
        }
        return false;
    }

    void pass_plain() {
        // These would only hide the real paths of the user's files.
        if (contains(word(), "-prefix-map=")) return;
        require_plain_flag(word());
        if (contains(word(), "/") || word().starts_with('@')) {
            throw UsageError(fmt::format("cannot tell whether `{}` after `{}` would write a file",
                                         word(), stage_),
                             "leave it out; miscue never writes among your files");
        }
        pass(word());
    }

    void pass(const std::string& passed) {
        require_plain_flag(passed);
        options_.push_back({stage_, passed, OptionUse::passed_on});
    }

    std::string stage_;
    const Words& words_;
    const fs::path& folder_;
    std::vector<NvccOption>& options_;
    std::size_t at_ = 0;
};

}  // namespace

void require_plain_flag(std::string_view word) {
    if (is_plain_word(word)) return;
    throw UsageError(fmt::format("the flag `{}` is not safe, since nvcc hands its flags to a shell",
                                 printable(word)),
                     "use only letters, digits and _ - + = . , : / @ %");
}

std::vector<NvccOption> unpack_passed_flags(const std::vector<NvccOption>& options,
                                            const fs::path& folder) {
    std::vector<NvccOption> unpacked;
    std::map<std::string, Words> words_for;
    const auto add = [&](const std::string& stage, const std::string& word) {
        if (word.starts_with("-Wl,")) {
            for (const std::string_view part : split(std::string_view(word).substr(4), ',')) {
                words_for["-Xlinker"].emplace_back(part);
            }
        } else {
            words_for[stage].push_back(word);
        }
    };
    const bool forwards = std::ranges::any_of(options, [](const NvccOption& option) {
        return contains(option.name, "-forward-unknown-");
    });
    for (const NvccOption& option : options) {
        if (option.use == OptionUse::passed_on) {
            for (const std::string& item : list_items(option.value)) {
                for (const std::string& word : shell_words(item)) add(option.name, word);
            }
        } else if (forwards && !option.known &&
                   (contains(option.name, "/") ||
                    starts_with_any(option.name, {"-Wl,", "-Wp,", "-Wa,", "-fdump-", "-fprofile-",
                                                  "-ffile-", "-fdebug-", "-fsanitize", "-flto",
                                                  "-ffast-math", "-Ofast", "--coverage"}))) {
            add("-Xcompiler", option.name);
        } else {
            unpacked.push_back(option);
        }
    }
    for (const auto& [stage, words] : words_for)
        StageFlags(stage, words, folder, unpacked).unpack();
    return unpacked;
}

}  // namespace miscue
