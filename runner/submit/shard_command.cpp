#include "runner/submit/shard_command.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "base/support/digest.hpp"
#include "base/support/installation.hpp"
#include "base/support/suggest.hpp"

namespace miscue {

void check_shard_command(const Words& command) {
    const Words sharded{"run", "scan", "fuzz"};
    if (command.empty()) {
        throw UsageError("there is no command to submit",
                         "write `miscue submit --shards N --out DIR -- run ARGS...`");
    }
    if (std::ranges::count(sharded, command.front()) == 0) {
        throw UsageError(fmt::format("`{}` is not a command that has shards", command.front()),
                         "what follows `--` starts with `run`, `scan` or `fuzz`");
    }
    for (const std::string& word : command) {
        const std::string flag = word.substr(0, word.find('='));
        if (flag != "--shard" && flag != "--out") continue;
        throw UsageError(fmt::format("`submit` sets `{}` for each shard", flag),
                         "give `--shards` and `--out` before the `--`");
    }
}

std::string value_of_flag(const Words& command, const std::string& flag) {
    std::string value;
    for (std::size_t i = 0; i < command.size(); ++i) {
        if (command[i] == flag && i + 1 < command.size()) value = command[i + 1];
        if (command[i].starts_with(flag + "=")) value = command[i].substr(flag.size() + 1);
    }
    return value;
}

std::string identity_of(const Words& command, unsigned shard_count) {
    Key key("submission/1");
    key.add("shards", std::to_string(shard_count)).add("folder", fs::current_path().native());
    key.add("miscue", digest_of_file(running_program)).add("config", digest_of_file("miscue.toml"));
    for (const std::string& word : command) {
        key.add("word", word);
        fs::path file = word.starts_with("--") ? word.substr(word.find('=') + 1) : word;
        std::error_code ignored;
        if (fs::is_directory(file, ignored)) file /= "compile_commands.json";
        // A run adds to its history, which changes no verdict.
        if (fs::is_regular_file(file, ignored) && file != value_of_flag(command, "--history")) {
            key.add("file", digest_of_file(file));
        }
    }
    return key.digest();
}

std::string batch_script(const Words& command, unsigned shard_count, const fs::path& folder) {
    // The first command comes before any of the user's text, since sbatch looks no further for
    // `#SBATCH` lines.
    return fmt::format(
        "#!/bin/sh\n"
        "shard=$(($1 + ${{SLURM_ARRAY_TASK_ID:-0}}))\n"
        "out={folder}/$shard\n"
        "rm -f \"$out.status\"\n"
        "exec >\"$out.log\" 2>&1\n"
        "cd {working} || exit\n"
        "{start} --shard \"$shard/{count}\" --out \"$out\" {rest}\n"
        "status=$?\n"
        "echo $status >\"$out.part\" && mv \"$out.part\" \"$out.status\"\n"
        "exit $status\n",
        fmt::arg("folder", shell_command({folder})),
        fmt::arg("working", shell_command({fs::current_path()})),
        fmt::arg("start", shell_command({fs::read_symlink(running_program), command.front()})),
        fmt::arg("count", shard_count),
        fmt::arg("rest", shell_command({command.begin() + 1, command.end()})));
}

}  // namespace miscue
