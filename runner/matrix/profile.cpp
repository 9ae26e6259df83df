#include "runner/matrix/profile.hpp"

#include <algorithm>
#include <cctype>
#include <initializer_list>

#include <fmt/core.h>

#include "base/support/error.hpp"

namespace miscue {
namespace {

std::string_view option_of(std::string_view flag) {
    return flag.substr(0, flag.find('='));
}

bool is_among(std::string_view word, std::initializer_list<std::string_view> words) {
    return std::ranges::find(words, word) != words.end();
}

/// nvcc splits values at commas, and `\,` keeps one.
bool is_safe_flag(std::string_view flag) {
    return is_plain_word(without(flag, "\\,"));
}

void validate_flag(const Profile& profile, const std::string& flag) {
    const auto refuse = [&](std::string_view why, const char* help) {
        throw UsageError(fmt::format("the flag `{}` of profile `{}` {}", flag, profile.name, why),
                         help, profile.location);
    };
    if (contains(flag, " ")) {
        refuse("holds a space", R"(give each word its own string, as in ["-Xptxas", "-O1"])");
    }
    if (!is_safe_flag(flag)) {
        refuse("is not safe, since nvcc hands its flags to a shell",
               "use only letters, digits and _ - + = . , : / @ %");
    }
    const std::string_view option = option_of(flag);
    if (is_among(option, {"-optf", "--options-file"})) {
        refuse("would bring in flags that are not checked", "list those flags in the profile");
    }
    if (is_among(option, {"-arch", "--gpu-architecture", "-code", "--gpu-code", "-gencode",
                          "--generate-code"})) {
        refuse("sets the arch", "use `--arch`, or `archs` in miscue.toml");
    }
    if (is_among(option, {"-o",      "--output-file", "-odir",  "--output-directory",
                          "-c",      "--compile",     "-dc",    "--device-c",
                          "-cubin",  "--cubin",       "-ptx",   "--ptx",
                          "-fatbin", "--fatbin",      "-E",     "--preprocess",
                          "-dlink",  "--device-link", "-run",   "--run",
                          "-dryrun", "--dryrun",      "-ltoir", "--ltoir"})) {
        refuse("sets what nvcc writes, which is miscue's part", "leave it out");
    }
}

}  // namespace

const std::vector<Profile>& shipped_profiles() {
    static const std::vector<Profile> profiles{
        {"default", {}, "what nvcc does unasked", true},
        {"debug", {"-G"}, "no optimisation in cicc or ptxas", true},
        {"ptxas-O0", {"-Xptxas", "-O0"}, "optimised PTX, unoptimised machine code"},
        {"ptxas-O1", {"-Xptxas", "-O1"}, "optimised PTX, lightly optimised machine code", true},
        {"cicc-O0", {"-Xcicc", "-O0"}, "unoptimised PTX, optimised machine code"},
        {"cicc-O1", {"-Xcicc", "-O1"}, "lightly optimised PTX, optimised machine code"},
        {"no-fmad", {"-fmad=false"}, "multiplies and adds are not fused"},
        {"fast-math", {"-use_fast_math"}, "approximate floats, compared within bounds"},
        {"regs-24", {"-maxrregcount=24"}, "the tightest register cap, which forces spills"},
        {"rdc", {"-rdc=true"}, "relocatable code and a device link"},
        {"dlto", {"-dlto"}, "link-time optimisation"},
        {"fast-compile", {"--Ofast-compile=max"}, "the fewest passes; from nvcc 12.6"},
    };
    return profiles;
}

void validate_profile(const Profile& profile) {
    const auto fits_a_name = [](unsigned char c) {
        return std::isalnum(c) != 0 || c == '-' || c == '_' || c == '.';
    };
    if (profile.name.empty() || profile.name[0] == '-' ||
        !std::ranges::all_of(profile.name, fits_a_name)) {
        throw UsageError(fmt::format("`{}` cannot be a profile's name", profile.name),
                         "use letters, digits, `-`, `_` and `.`", profile.location);
    }
    for (const std::string& flag : profile.flags) validate_flag(profile, flag);
}

Words without_ptxas_options(const Words& flags) {
    Words kept;
    for (std::size_t i = 0; i < flags.size(); ++i) {
        if (!is_among(option_of(flags[i]), {"-Xptxas", "--ptxas-options"})) {
            kept.push_back(flags[i]);
        } else if (!contains(flags[i], "=")) {
            ++i;
        }
    }
    return kept;
}

Words source_flags_among(const Words& flags) {
    Words kept;
    for (std::size_t i = 0; i < flags.size(); ++i) {
        const std::string& flag = flags[i];
        const bool named =
            is_among(option_of(flag),
                     {"-D", "--define-macro", "-U", "--undefine-macro", "-I", "--include-path",
                      "-isystem", "--system-include", "-include", "--pre-include", "-std", "--std",
                      "-ccbin", "--compiler-bindir", "-Xcompiler", "--compiler-options"});
        const bool joined =
            flag.starts_with("-D") || flag.starts_with("-U") || flag.starts_with("-I");
        if (named || joined || contains(flag, "allow-unsupported-compiler")) kept.push_back(flag);
        if (named && !contains(flag, "=") && i + 1 < flags.size()) kept.push_back(flags[++i]);
    }
    return kept;
}

DeviceLink device_link_of(const Words& flags) {
    DeviceLink link = DeviceLink::none;
    for (std::size_t i = 0; i < flags.size(); ++i) {
        if (is_among(flags[i], {"-dlto", "--dlink-time-opt", "-lto", "--lto"})) {
            return DeviceLink::link_time_optimised;
        }
        if (is_among(option_of(flags[i]), {"-rdc", "--relocatable-device-code"})) {
            const bool value_follows = !contains(flags[i], "=") && i + 1 < flags.size();
            const bool on = flags[value_follows ? i + 1 : i].ends_with("true");
            link = on ? DeviceLink::relocatable : DeviceLink::none;
        }
    }
    return link;
}

}  // namespace miscue
