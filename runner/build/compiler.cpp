#include "runner/build/compiler.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "base/support/error.hpp"
#include "base/support/files.hpp"
#include "runner/build/shortage.hpp"
#include "runner/engine/cubin.hpp"
#include "runner/matrix/nvcc.hpp"

namespace miscue {
namespace {

constexpr const char* header_list = "unit.d";

Key key_of(const Step& step, const std::string& input) {
    Key key("build/2");
    key.add("toolkit", step.toolkit->digest).add("nvcc", step.toolkit->nvcc.native());
    key.add("host-compiler", step.host_compiler_digest).add("stages", step.stages_digest);
    key.add("input", digest_of(input));
    for (const Words& command : step.commands) key.add("command", shell_command(command));
    return key;
}

/// nvcc's own -MD adds a host preprocessing, which only an object file needs anyway. gcc's would
/// there be overwritten by the last of its runs.
Words flags_that_list_headers(const Words& command) {
    if (std::ranges::count(command, "-dc") > 0) return {"-MD", "-MF", header_list};
    return {fmt::format("-Xcompiler=-MD,-MF,{}", header_list)};
}

BuildFailure machine_failure(std::string message) {
    return {.kind = BuildFailure::Kind::machine, .message = std::move(message)};
}

}  // namespace

struct Compiler::Attempt {
    std::string output;
    std::optional<BuildFailure> failure;
    std::optional<Words> headers;  ///< Nothing if the step read some, but which is not known.

    [[nodiscard]] bool failed_as(BuildFailure::Kind kind) const {
        return failure && failure->kind == kind;
    }
};

Compiler::Attempt Compiler::attempt(const Step& step, const std::string& input) try {
    const TempFolder folder;
    write_file(folder.path() / step.input, input);
    const bool preprocesses = !step.host_compiler_digest.empty();

    ProcessResult last;
    for (const Words& command : step.commands) {
        Words arguments{"-v"};
        if (preprocesses && &command == &step.commands.front()) {
            const Words flags = flags_that_list_headers(command);
            arguments.insert(arguments.end(), flags.begin(), flags.end());
        }
        arguments.insert(arguments.end(), command.begin(), command.end());
        last = run_nvcc(step.toolkit->nvcc, arguments, folder.path(), time_limit_);
        const std::lock_guard lock(mutex_);
        costs_.compiler_cpu_seconds[step.name] += last.exit.cpu_seconds;
        if (!last.succeeded()) break;
    }

    refuse_shortage(shortage_of_disk(folder.path()));
    Attempt made;
    if (last.succeeded()) {
        made.output = try_read_file(folder.path() / step.output).value_or("");
        if (made.output.empty()) last.output += "\ninternal error: success, but no output\n";
    }
    // The folder's name means nothing once it is gone, in a log or in the PTX's line table.
    const std::string folder_prefix = folder.path().string() + "/";
    if (step.output.ends_with(".ptx")) made.output = without(made.output, folder_prefix);
    if (made.output.empty()) {
        last.output = without(last.output, folder_prefix);
        made.failure = classify_failure(last);
    } else if (step.output.ends_with(".cubin") && !machine_codes(made.output)) {
        made.failure = {.kind = BuildFailure::Kind::crash,
                        .message = "the output is not a whole cubin"};
    }
    if (made.failed_as(BuildFailure::Kind::crash)) {
        refuse_shortage(shortage_behind_crash(folder.path()));
    }
    if (!preprocesses) {
        made.headers.emplace();
    } else if (const auto rule = try_read_file(folder.path() / header_list)) {
        made.headers = prerequisites_in(*rule);
        std::erase_if(*made.headers, [&](const std::string& path) {
            return !path.starts_with('/') || path.starts_with(folder.path().native());
        });
    }
    return made;
} catch (const SetupError& error) {
    return {.failure = machine_failure(error.what())};
}

StepResult Compiler::run(const Step& step, const std::string& input) {
    using Kind = BuildFailure::Kind;
    const auto shared = [](std::string output) {
        return std::make_shared<const std::string>(std::move(output));
    };
    const Key key = key_of(step, input);
    std::optional<std::string> known = cache_.find(key);
    {
        const std::lock_guard lock(mutex_);
        if (const auto failed = failures_.find(key.digest()); failed != failures_.end()) {
            return {.failure = failed->second};
        }
        ++(known ? costs_.cache_hits : costs_.compiles);
    }
    if (known) return {.output = shared(std::move(*known))};

    Attempt made = attempt(step, input);
    std::optional<BuildFailure> crash;
    if (made.failed_as(Kind::crash)) crash = made.failure;
    if (crash || made.failed_as(Kind::machine)) made = attempt(step, input);
    if (!crash && made.failed_as(Kind::crash)) made = attempt(step, input);
    if (made.failure) {
        const std::lock_guard lock(mutex_);
        if (!made.failed_as(Kind::machine)) failures_.emplace(key.digest(), *made.failure);
        return {.failure = made.failure};
    }

    // The cache would hide an unsteady crash from the next run.
    if (made.headers && !crash) cache_.store(key, made.output, *made.headers);
    return {.output = shared(std::move(made.output)), .passing_crash = crash};
}

void Compiler::add_costs(Costs& costs) {
    const std::lock_guard lock(mutex_);
    costs.compiler_cpu_seconds = costs_.compiler_cpu_seconds;
    costs.compiles = costs_.compiles;
    costs.cache_hits = costs_.cache_hits;
}

}  // namespace miscue
