#include "runner/cli/command_line.hpp"

#include <algorithm>
#include <cstdio>
#include <functional>

#include <fmt/core.h>
#include <CLI/CLI.hpp>

#include "base/support/error.hpp"
#include "base/support/files.hpp"
#include "base/support/suggest.hpp"
#include "runner/config/config_file.hpp"

namespace miscue {
namespace {

struct Subcommand {
    const char* name;
    const char* summary;
    const char* examples;
    Words setting_keys;  ///< Empty for all.
    std::function<ExitCode(const Settings&)> run;
};

std::vector<Subcommand> subcommands(const ListRequest& list_request) {
    return {
        {"run",
         "Build the cases across the matrix, run them, and compare with CPU references",
         "  miscue run\n"
         "  miscue run --suite full --arch sm_90 --require-engine gpu\n"
         "  miscue run --filter 'reinterpret/*' --profile default --toolkit 13.0",
         {},
         run_command},
        {"list",
         "Show the cases, the profiles and the matrix, or print a case's source",
         "  miscue list cases --suite full --filter growcut\n"
         "  miscue list --source struct_split/original",
         {"suite", "filters", "profiles", "toolkits", "archs", "engine"},
         [&](const Settings& settings) { return list_command(settings, list_request); }},
        {"doctor",
         "Say which toolkits, host compiler, driver and GPUs are here, and what is missing",
         "  miscue doctor\n"
         "  miscue doctor --require-engine gpu",
         {"toolkits", "require-engine", "cache-dir"},
         doctor_command},
    };
}

void add_settings(CLI::App& parser, const Words& keys, GivenSettings& flags) {
    for (const SettingRow& row : setting_rows) {
        if (!keys.empty() && std::ranges::count(keys, row.key) == 0) continue;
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

/// Throws for the first word that the parser had no use for.
void refuse_extras(const CLI::App& parser, const Words& commands) {
    const Words extras = parser.remaining();
    if (extras.empty()) return;
    const std::string& word = extras.front();
    if (!word.starts_with('-')) {
        if (parser.get_parent() == nullptr) throw unknown_name("command", word, commands);
        throw UsageError(
            fmt::format("unexpected argument `{}`", word),
            fmt::format("select cases with `--filter`; see `miscue {} --help`", parser.get_name()));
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

}  // namespace

ExitCode dispatch(int argc, const char* const* argv) {
    CLI::App program("A regression and correctness harness for nvcc.", "miscue");
    program.set_version_flag("--version", "miscue " MISCUE_VERSION);
    program.allow_extras()->require_subcommand(0, 1);
    program.get_formatter()->column_width(36);

    GivenSettings flags;
    std::string config;
    ListRequest list_request;
    const std::vector<Subcommand> commands = subcommands(list_request);
    Words names;
    for (const Subcommand& command : commands) {
        CLI::App* parser = program.add_subcommand(command.name, command.summary);
        parser->footer(std::string("Examples:\n") + command.examples);
        add_settings(*parser, command.setting_keys, flags);
        parser->add_option("--config", config, "Settings; ./miscue.toml by default")
            ->option_text("FILE");
        names.emplace_back(command.name);
    }
    CLI::App* list = program.get_subcommand("list");
    list->add_option("topic", list_request.topic, "All three by default")
        ->option_text("cases|profiles|matrix");
    list->add_option("--source", list_request.source_of, "Print this case's source")
        ->option_text("CASE");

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
        return command.run(resolve_settings(with_config_file(std::move(flags), config)));
    }
    std::fputs(program.help().c_str(), stderr);
    return ExitCode::bad_usage;
}

}  // namespace miscue
