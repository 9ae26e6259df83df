#include "runner/cli/completion_script.hpp"

#include <fmt/core.h>

namespace miscue::completion {
namespace {

using Value = Flag::Value;

constexpr std::string_view bash_frame = R"sh(# bash completion for miscue
_miscue() {{
    local word=${{COMP_WORDS[COMP_CWORD]}} before=${{COMP_WORDS[COMP_CWORD - 1]}}
    local flags='' first='' paths='' offer=''
    # bash splits `--flag=value` into three words.
    if [[ $word == = ]]; then word=; elif [[ $before == = ]]; then before=${{COMP_WORDS[COMP_CWORD - 2]}}; fi
    case ${{COMP_WORDS[1]}} in
{commands}    esac
    if ((COMP_CWORD == 1)); then
        offer='{names} --help --version' paths=
    elif [[ " ${{COMP_WORDS[*]:0:COMP_CWORD}} " == *" -- "* ]]; then
        paths=default
    elif [[ $word == -* ]]; then
        offer=$flags paths=
    else
        if ((COMP_CWORD == 2)); then offer=$first; fi
        case "${{COMP_WORDS[1]}} $before" in
{values}        esac
    fi
    mapfile -t COMPREPLY < <(compgen -W "$offer" -- "$word")
    if [[ $paths && ! ${{COMPREPLY[*]}} ]]; then compopt -o "$paths"; fi
}}
complete -F _miscue miscue
)sh";

constexpr std::string_view zsh_frame = R"sh(#compdef miscue
_miscue() {{
    if ((CURRENT == 2)); then
        local -a names=({names})
        _describe command names
        return
    fi
    shift words
    ((CURRENT--))
    case $words[1] in
{commands}    esac
}}
if [[ $funcstack[1] == _miscue ]]; then _miscue "$@"; else compdef _miscue miscue; fi
)sh";

constexpr std::string_view fish_opening = R"sh(# fish completion for miscue
function __miscue_in
    set -l words (commandline -opc)
    test "$words[2]" = $argv[1]
end
function __miscue_first_in
    __miscue_in $argv[1]; and test (count (commandline -opc)) -eq 2
end
complete -c miscue -f
complete -c miscue -n __fish_use_subcommand -l help
complete -c miscue -n __fish_use_subcommand -l version
)sh";

std::string bash_value_line(const Command& command, const Flag& flag) {
    Words patterns;
    for (const std::string& name : flag.names) {
        patterns.push_back(fmt::format("'{} {}'", command.name, name));
    }
    return fmt::format("        {}) offer='{}' paths={} ;;\n", join(patterns, " | "),
                       join(flag.choices, " "),
                       flag.value == Value::file     ? "default"
                       : flag.value == Value::folder ? "dirnames"
                                                     : "");
}

/// In the form that `_arguments` takes.
std::string zsh_specification(const Flag& flag, const std::string& name) {
    const std::string help = replaced(replaced(flag.help, "[", "\\["), "]", "\\]");
    if (flag.value == Value::none) return fmt::format("{}[{}]", name, help);
    const std::string action = flag.value == Value::file     ? "_files"
                               : flag.value == Value::folder ? "_files -/"
                               : flag.value == Value::choice
                                   ? fmt::format("({})", join(flag.choices, " "))
                                   : " ";
    return fmt::format("*{}{}[{}]:value:{}", name, name.starts_with("--") ? "=" : "+", help,
                       action);
}

Words fish_options(const Flag& flag) {
    Words words;
    for (const std::string& name : flag.names) {
        const bool is_long = name.starts_with("--");
        words.insert(words.end(), {is_long ? "-l" : "-s", name.substr(is_long ? 2 : 1)});
    }
    words.insert(words.end(), {"-d", flag.help});
    if (flag.value != Value::none) words.emplace_back(flag.value == Value::file ? "-rF" : "-x");
    if (flag.value == Value::folder) {
        words.insert(words.end(), {"-a", "(__fish_complete_directories)"});
    }
    if (flag.value == Value::choice) words.insert(words.end(), {"-a", join(flag.choices, " ")});
    return words;
}

}  // namespace

std::string bash_script(const std::vector<Command>& commands) {
    Words names;
    std::string cases;
    std::string values;
    for (const Command& command : commands) {
        names.push_back(command.name);
        Words flags;
        for (const Flag& flag : command.flags) {
            flags.push_back(flag.names.back());
            if (flag.value != Value::none) values += bash_value_line(command, flag);
        }
        cases += fmt::format("    {}) flags='{}' first='{}' paths={} ;;\n", command.name,
                             join(flags, " "), join(command.first_words, " "),
                             command.takes_paths ? "default" : "");
    }
    return fmt::format(bash_frame, fmt::arg("names", join(names, " ")), fmt::arg("commands", cases),
                       fmt::arg("values", values));
}

std::string zsh_script(const std::vector<Command>& commands) {
    std::string names;
    std::string cases;
    for (const Command& command : commands) {
        names += fmt::format("\n            {}",
                             shell_command({join({command.name, command.summary}, ":")}));
        Words lines{"_arguments -S"};
        for (const Flag& flag : command.flags) {
            for (const std::string& name : flag.names) {
                lines.push_back(shell_command({zsh_specification(flag, name)}));
            }
        }
        if (!command.first_words.empty()) {
            lines.push_back(fmt::format("'1:what:({})'", join(command.first_words, " ")));
        }
        if (command.takes_paths) lines.emplace_back("'*:file:_files'");
        cases += fmt::format("    {}) {} ;;\n", command.name, join(lines, " \\\n        "));
    }
    return fmt::format(zsh_frame, fmt::arg("names", names), fmt::arg("commands", cases));
}

std::string fish_script(const std::vector<Command>& commands) {
    std::string text(fish_opening);
    const auto add = [&](const std::string& condition, const Words& options) {
        text += fmt::format("complete -c miscue -n '{}' {}\n", condition, shell_command(options));
    };
    for (const Command& command : commands) {
        const std::string within = fmt::format("__miscue_in {}", command.name);
        add("__fish_use_subcommand", {"-a", command.name, "-d", command.summary});
        if (!command.first_words.empty()) {
            add(fmt::format("__miscue_first_in {}", command.name),
                {"-a", join(command.first_words, " ")});
        }
        if (command.takes_paths) add(within, {"-F"});
        for (const Flag& flag : command.flags) add(within, fish_options(flag));
    }
    return text;
}

}  // namespace miscue::completion
