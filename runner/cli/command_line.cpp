#include "runner/cli/command_line.hpp"

#include <algorithm>
#include <cstdio>
#include <type_traits>

#include <fmt/core.h>
#include <CLI/CLI.hpp>

#include "base/support/error.hpp"
#include "base/support/files.hpp"
#include "base/support/suggest.hpp"
#include "runner/cache/cache_limit.hpp"
#include "runner/cli/commands.hpp"
#include "runner/cli/messages.hpp"
#include "runner/config/config_file.hpp"
#include "runner/matrix/compiler_environment.hpp"

namespace miscue {
namespace {

void add_settings(CLI::App& parser, const Words& keys, GivenSettings& flags) {
    for (const SettingRow& row : setting_rows) {
        if (std::ranges::count(keys, row.key) == 0) continue;
        const bool value_is_optional = row.type == SettingType::optional_word;
        const auto keep = [&flags, &row, value_is_optional](const CLI::results_t& texts) {
            for (const std::string& text : texts) {
                const bool bare = value_is_optional && (text.empty() || text == "true");
                flags.values[row.key].push_back({bare ? "auto" : text});
            }
            return true;
        };
        const bool repeatable = row.type == SettingType::words || row.type == SettingType::toolkits;
        parser
            .add_option(row.flags, keep, std::string(row.help) + (repeatable ? "; repeatable" : ""))
            ->option_text(row.value_name)
            ->expected(value_is_optional ? 0 : 1, 1)
            ->multi_option_policy(CLI::MultiOptionPolicy::TakeAll);
    }
}

void add_option(CLI::App& parser, const Option& option) {
    const auto add = [&]<typename Value>(Value* target) {
        if constexpr (std::is_same_v<Value, bool>) {
            parser.add_flag(option.flags, *target, option.help);
        } else if constexpr (std::is_same_v<Value, Seconds>) {
            const auto keep = [target](const double& seconds) { *target = Seconds(seconds); };
            parser.add_option_function<double>(option.flags, keep, option.help)
                ->option_text(option.value_name)
                ->check(CLI::Range(0.1, 1e6));
        } else {
            CLI::Option* added = parser.add_option(option.flags, *target, option.help);
            added->option_text(option.value_name);
            if (option.flags[0] == '-') added->allow_extra_args(false);
            if constexpr (std::is_integral_v<Value>) added->check(CLI::NonNegativeNumber);
        }
    };
    std::visit(add, option.target);
}

/// The index of the `--` that ends our own flags; `argc` if there is none.
int index_of_separator(int argc, const char* const* argv) {
    for (int index = 1; index < argc; ++index) {
        if (argv[index] == std::string_view("--")) return index;
        if (argv[index] == std::string_view("--arg")) ++index;
    }
    return argc;
}

void add_case_paths(CLI::App& parser, GivenSettings& flags) {
    const auto keep = [&flags](const Words& paths) {
        for (const std::string& path : paths) flags.values["paths"].push_back({path});
    };
    parser
        .add_option_function<Words>("cases", keep, "Your own cases, in place of the shipped ones")
        ->option_text("FILE|DIR...");
}

/// Throws for the first word that the parser had no use for.
void refuse_extras(const CLI::App& parser, const Words& commands) {
    const Words extras = parser.remaining();
    if (extras.empty()) return;
    const std::string& word = extras.front();
    if (!word.starts_with('-')) {
        if (parser.get_parent() == nullptr) throw unknown_name("command", word, commands);
        const bool filters = parser.get_option_no_throw("--filter") != nullptr;
        throw UsageError(
            fmt::format("unexpected argument `{}`", word),
            fmt::format("{}see `miscue {} --help`", filters ? "select cases with `--filter`; " : "",
                        parser.get_name()));
    }
    if (parser.get_option_no_throw("--stdin") != nullptr && !word.starts_with("--")) {
        throw UsageError(fmt::format("unknown flag `{}`", word), "put nvcc's flags after `--`");
    }
    Words flags;
    for (const CLI::Option* option : parser.get_options()) {
        for (const std::string& name : option->get_lnames()) flags.push_back("--" + name);
    }
    throw unknown_name("flag", word.substr(0, word.find('=')), flags);
}

/// Flags win over the file, key by key.
GivenSettings with_config_file(GivenSettings flags, const fs::path& named) {
    const fs::path usual = "miscue.toml";
    if (named.empty() && !fs::exists(usual)) return flags;
    GivenSettings merged = read_config_file(named.empty() ? usual : named);
    for (auto& [key, values] : flags.values) merged.values[key] = std::move(values);
    return merged;
}

ExitCode run_subcommand_with(const Subcommand& command, const Settings& settings) {
    const auto takes = [&](const char* key) {
        return std::ranges::count(command.setting_keys, key) > 0;
    };
    if (const Words ignored = ignored_nvcc_variables();
        takes("build-timeout") && !ignored.empty()) {
        print_warning(fmt::format(
            "nvcc runs without {} of your environment; name such flags as you name the others",
            join(ignored, ", ")));
    }
    std::optional<CacheLimit> cache_limit;
    if (takes("cache-size")) cache_limit.emplace(settings.run.cache_folder, settings.cache_bytes);
    return command.run(settings);
}

}  // namespace

std::vector<Subcommand> subcommands() {
    std::vector<Subcommand> all{
        check_subcommand(),  reduce_subcommand(),     bundle_subcommand(),    bisect_subcommand(),
        run_subcommand(),    scan_subcommand(),       compare_subcommand(),   nightly_subcommand(),
        report_subcommand(), history_subcommand(),    fuzz_subcommand(),      pack_subcommand(),
        merge_subcommand(),  submit_subcommand(),     toolkits_subcommand(),  list_subcommand(),
        doctor_subcommand(), crosscheck_subcommand(), completion_subcommand()};
    return all;
}

ExitCode dispatch(int argc, const char* const* argv) {
    CLI::App program("A regression and correctness harness for nvcc.", "miscue");
    program.set_version_flag("--version", "miscue " MISCUE_VERSION);
    program.allow_extras()->require_subcommand(0, 1);
    program.get_formatter()->column_width(36);

    GivenSettings flags;
    std::string config;
    const std::vector<Subcommand> commands = subcommands();
    Words names;
    for (const Subcommand& command : commands) {
        CLI::App* parser = program.add_subcommand(command.name, command.summary);
        parser->footer(std::string("Examples:\n") + command.examples);
        for (const Option& option : command.options) add_option(*parser, option);
        if (command.takes_cases) add_case_paths(*parser, flags);
        add_settings(*parser, command.setting_keys, flags);
        if (command.reads_config) {
            parser->add_option("--config", config, config_help)->option_text("FILE");
        }
        names.emplace_back(command.name);

        if (command.after_separator != nullptr && argc > 1 && names.back() == argv[1]) {
            const int separator = index_of_separator(argc, argv);
            if (separator < argc)
                command.after_separator->assign(argv + separator + 1, argv + argc);
            argc = separator;
        }
    }
    program.footer(
        "Examples:\n"
        "  miscue check app.cu -- -O3 -arch=sm_90    # is it my code, or is it nvcc?\n"
        "  miscue run                                # does this nvcc pass the suite?\n"
        "  miscue nightly 12.9 13.0 --scan build     # can my project move to 13.0?\n\n"
        "`miscue COMMAND --help` shows a command's flags, and more examples.");
    try {
        program.parse(argc, argv);
    } catch (const CLI::Success& answered) {
        program.exit(answered);
        return ExitCode::nothing_wrong;
    } catch (const CLI::ParseError& error) {
        throw UsageError(error.what(), "see `--help`");
    }
    refuse_extras(program, names);
    for (const Subcommand& command : commands) {
        if (!program.got_subcommand(command.name)) continue;
        refuse_extras(*program.get_subcommand(command.name), names);
        if (!command.reads_config) return command.run({});
        return run_subcommand_with(command,
                                   resolve_settings(with_config_file(std::move(flags), config)));
    }
    std::fputs(program.help().c_str(), stderr);
    return ExitCode::bad_usage;
}

}  // namespace miscue
