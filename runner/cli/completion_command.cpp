#include <algorithm>
#include <memory>

#include <fmt/core.h>

#include "base/support/error.hpp"
#include "runner/cli/commands.hpp"
#include "runner/cli/completion_script.hpp"

namespace miscue {
namespace {

/// Those of a value's name such as `quick|full`; none for one such as `FILE|DIR`.
Words choices_in(std::string_view value_name) {
    if (!contains(value_name, "|") || lower_case(value_name) != value_name) return {};
    const std::vector<std::string_view> choices = split(value_name, '|');
    return {choices.begin(), choices.end()};
}

/// The name that `--help` gives a flag's value says what to offer for it.
completion::Flag completed_flag(std::string_view flags, std::string_view value_name,
                                const char* help) {
    using Value = completion::Flag::Value;
    const std::vector<std::string_view> names = split(flags, ',');
    completion::Flag flag{{names.begin(), names.end()}, help, Value::text, choices_in(value_name)};
    if (flags == "--profile") {
        for (const Profile& profile : shipped_profiles()) flag.choices.push_back(profile.name);
    }
    if (value_name.empty() || value_name.starts_with('[')) {
        flag.value = Value::none;
    } else if (!flag.choices.empty()) {
        flag.value = Value::choice;
    } else if (contains(value_name, "FILE") || value_name.ends_with(".cu") || value_name == "T") {
        flag.value = Value::file;
    } else if (contains(value_name, "DIR")) {
        flag.value = Value::folder;
    }
    return flag;
}

completion::Command completed_command(const Subcommand& subcommand) {
    completion::Command command{.name = subcommand.name,
                                .summary = subcommand.summary,
                                .takes_paths = subcommand.takes_cases};
    for (const Option& option : subcommand.options) {
        if (option.flags[0] == '-') {
            command.flags.push_back(completed_flag(option.flags, option.value_name, option.help));
        } else if (Words choices = choices_in(option.value_name); !choices.empty()) {
            command.first_words = std::move(choices);
        } else {
            command.takes_paths = true;
        }
    }
    for (const SettingRow& row : setting_rows) {
        if (std::ranges::count(subcommand.setting_keys, row.key) == 0) continue;
        command.flags.push_back(completed_flag(row.flags, row.value_name, row.help));
    }
    if (subcommand.reads_config)
        command.flags.push_back(completed_flag("--config", "FILE", config_help));
    command.flags.push_back(completed_flag("-h,--help", "", "Show the flags, and examples"));
    return command;
}

ExitCode completion_command(const std::string& shell) {
    std::vector<completion::Command> commands;
    for (const Subcommand& subcommand : subcommands()) {
        commands.push_back(completed_command(subcommand));
    }
    if (shell == "bash") {
        fmt::print("{}", completion::bash_script(commands));
    } else if (shell == "zsh") {
        fmt::print("{}", completion::zsh_script(commands));
    } else if (shell == "fish") {
        fmt::print("{}", completion::fish_script(commands));
    } else {
        throw UsageError(
            shell.empty() ? "no shell is named" : fmt::format("unknown shell `{}`", shell),
            "name `bash`, `zsh` or `fish`");
    }
    return ExitCode::nothing_wrong;
}

}  // namespace

Subcommand completion_subcommand() {
    const auto shell = std::make_shared<std::string>();
    return {.name = "completion",
            .summary = "Print a script with which a shell completes miscue's commands and flags",
            .examples =
                "  miscue completion bash\n\n"
                "To load it, put a line into the shell's start-up file:\n"
                "  source <(miscue completion bash)     # or zsh, after compinit\n"
                "  miscue completion fish | source",
            .options = {{"shell", "bash|zsh|fish", "The shell", shell.get()}},
            .reads_config = false,
            .run = [shell](const Settings&) { return completion_command(*shell); }};
}

}  // namespace miscue
