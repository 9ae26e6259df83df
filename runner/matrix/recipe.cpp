#include "runner/matrix/recipe.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "base/support/digest.hpp"
#include "base/support/error.hpp"
#include "base/support/memo.hpp"
#include "base/support/suggest.hpp"
#include "base/support/task_pool.hpp"
#include "runner/matrix/nvcc.hpp"
#include "runner/matrix/tool_watch.hpp"

namespace miscue {
namespace {

void lay_out_steps(Recipe& recipe) {
    const Words& flags = recipe.profile.flags;
    const auto command = [&](const Words& used, const Words& rest) {
        Words words{"-arch=" + recipe.arch.name()};
        words.insert(words.end(), used.begin(), used.end());
        words.insert(words.end(), rest.begin(), rest.end());
        return words;
    };
    const auto step = [&](const char* name, std::string input, std::string output,
                          std::vector<Words> commands) {
        return Step{name, recipe.toolkit, std::move(input), std::move(output), std::move(commands)};
    };
    const auto link = [&](const char* input) {
        return command(flags, {"-dlink", "-cubin", input, "-o", "unit.cubin"});
    };

    const DeviceLink kind = device_link_of(flags);
    if (kind == DeviceLink::link_time_optimised) {
        recipe.front = step("front", "unit.cu", "unit.fatbin",
                            {command(flags, {"-fatbin", "unit.cu", "-o", "unit.fatbin"})});
    } else {
        recipe.front =
            step("front", "unit.cu", "unit.ptx",
                 {command(without_ptxas_options(flags), {"-ptx", "unit.cu", "-o", "unit.ptx"})});
    }

    std::vector<Words> back{link("unit.fatbin")};
    std::vector<Words> plain{command(flags, {"-dc", "unit.cu", "-o", "unit.o"}), link("unit.o")};
    if (kind == DeviceLink::none) {
        back = {command(flags, {"-cubin", "unit.ptx", "-o", "unit.cubin"})};
        plain = {command(flags, {"-cubin", "unit.cu", "-o", "unit.cubin"})};
    } else if (kind == DeviceLink::relocatable) {
        back.insert(back.begin(), command(flags, {"-fatbin", "unit.ptx", "-o", "unit.fatbin"}));
    }
    recipe.back = step("back", recipe.front.output, "unit.cubin", back);
    recipe.plain = step("plain", "unit.cu", "unit.cubin", plain);
}

/// Read from what the stages are told, so that every spelling of a flag counts.
reference::FloatMode float_mode_of(const Transcript& dry_run) {
    const std::string cicc = dry_run.command_of("cicc");
    return {.contraction = contains(cicc, "-fmad=1") || !contains(cicc, "-fmad=0"),
            .flush_to_zero = contains(cicc, "-ftz=1"),
            .approximate = contains(cicc, "-prec_div=0") || contains(cicc, "-prec_sqrt=0") ||
                           contains(cicc, "-fast-math")};
}

/// Without the process number in nvcc's temporary names, such as `tmpxft_00000d4e_00000000-7`.
std::string digest_of_commands(const Words& commands) {
    constexpr std::string_view mark = "tmpxft_";
    constexpr std::size_t digits = 8;
    const std::string text = join(commands, "\n");
    const std::size_t at = text.find(mark);
    return digest_of(
        at == std::string::npos ? text : without(text, text.substr(at, mark.size() + digits)));
}

std::string refusal_of(const Toolkit& toolkit, const Transcript& dry_run) {
    std::string said = printable(join(dry_run.messages, "; "));
    if (const std::size_t fatal = said.find("fatal"); fatal != std::string::npos) {
        said.erase(0, said.find(':', fatal) + 1);
    }
    return fmt::format("nvcc {}: {}", toolkit.version, trim(said));
}

Recipe probe_recipe(const Toolkit& toolkit, const Profile& profile, Arch arch,
                    Memo<std::string, HostCompiler>& host_compilers) {
    Recipe recipe{.toolkit = &toolkit, .profile = profile, .arch = arch};
    lay_out_steps(recipe);

    // The flags come last, so that one which lacks its value cannot take a word of ours.
    const bool links = device_link_of(profile.flags) != DeviceLink::none;
    Words question{"--dryrun", "-arch=" + arch.name(), links ? "-dc" : "-cubin", "unit.cu", "-o",
                   "unit.out"};
    question.insert(question.end(), profile.flags.begin(), profile.flags.end());
    const ProcessResult answer = ask_nvcc(toolkit.nvcc, question);
    const Transcript dry_run(answer.output);
    if (!answer.succeeded() || dry_run.commands.empty()) {
        recipe.unsupported = refusal_of(toolkit, dry_run);
        if (!contains(answer.output, "nvcc fatal") || contains(answer.output, "host compiler") ||
            contains(answer.output, "Could not open")) {
            throw SetupError(fmt::format("cannot try the profile `{}` with {}", profile.name,
                                         recipe.unsupported));
        }
    } else if (!recipe.leaves_ptx() && !toolkit.has_libnvvm) {
        recipe.unsupported = fmt::format(
            "this installation of nvcc {} lacks nvvm/lib64/libnvvm.so, which `-dlto` links with",
            toolkit.version);
    } else {
        const std::string host = program_of(dry_run.commands.front());
        const HostCompiler& compiler =
            host_compilers.get(host, [&] { return inspect_host_compiler(host); });
        watch_tool(toolkit.nvcc, compiler.program);
        recipe.front.host_compiler_digest = recipe.plain.host_compiler_digest = compiler.digest;
        recipe.float_mode = float_mode_of(dry_run);
        recipe.front.stages_digest =
            digest_of_commands({dry_run.commands.front(), dry_run.command_of("cicc")});
        recipe.back.stages_digest = recipe.plain.stages_digest =
            digest_of_commands(dry_run.commands);
    }
    return recipe;
}

/// The option in `Unknown option '-foo=1'`; empty for any other reason.
std::string unknown_option_in(const std::string& reason) {
    constexpr std::string_view mark = "Unknown option '";
    const std::size_t start = reason.find(mark);
    if (start == std::string::npos) return {};
    const std::string rest = reason.substr(start + mark.size());
    return rest.substr(0, rest.find_first_of("'="));
}

/// Such an option is real, even if these toolkits are too old for it.
bool is_shipped_option(const std::string& option) {
    return std::ranges::any_of(shipped_profiles(), [&](const Profile& shipped) {
        return !shipped.flags.empty() && (shipped.flags[0] + "=").starts_with(option + "=");
    });
}

void refuse_mistyped_flags(const Profile& profile, const std::vector<Recipe>& recipes) {
    const Recipe* refused = nullptr;
    for (const Recipe& recipe : recipes) {
        const std::string& reason = recipe.unsupported;
        const bool lacks_arch = contains(reason, "architecture");
        if (recipe.profile.name != profile.name || lacks_arch) continue;
        const bool lacks_feature =
            contains(reason, "libnvvm") || is_shipped_option(unknown_option_in(reason));
        if (reason.empty() || lacks_feature) return;
        refused = &recipe;
    }
    if (refused == nullptr || profile.is_shipped()) return;
    if (const std::string option = unknown_option_in(refused->unsupported); !option.empty()) {
        throw unknown_name("nvcc flag", option, nvcc_options(*refused->toolkit), profile.location);
    }
    throw UsageError(
        fmt::format("the profile `{}` is refused by {}", profile.name, refused->unsupported),
        "check its flags", profile.location);
}

}  // namespace

bool Recipe::differs_only_after_ptx() const {
    return !profile.flags.empty() && without_ptxas_options(profile.flags).empty();
}

Recipe make_recipe(const Toolkit& toolkit, const Profile& profile, Arch arch) {
    Memo<std::string, HostCompiler> host_compilers;
    return probe_recipe(toolkit, profile, arch, host_compilers);
}

std::vector<Recipe> make_recipes(const std::vector<Toolkit>& toolkits,
                                 const std::vector<Profile>& profiles,
                                 const std::vector<Arch>& archs) {
    std::vector<Recipe> recipes;
    for (const Toolkit& toolkit : toolkits) {
        for (const Arch arch : archs) {
            for (const Profile& profile : profiles) recipes.push_back({&toolkit, profile, arch});
        }
    }
    Memo<std::string, HostCompiler> host_compilers;
    for_each_index(recipes.size(), usable_cores(), [&](std::size_t i) {
        Recipe& recipe = recipes[i];
        recipe = probe_recipe(*recipe.toolkit, recipe.profile, recipe.arch, host_compilers);
    });
    for (const Profile& profile : profiles) refuse_mistyped_flags(profile, recipes);
    return recipes;
}

}  // namespace miscue
