// usage: fuzz_operation_check [LOADED [LITERAL [GROUP_OR_NAME...]]]
// Runs each operation alone, on that many loaded and literal operands, and compares what each
// witness computes with the operation's meaning.
#include <algorithm>
#include <atomic>

#include <fmt/core.h>

#include "base/support/process.hpp"
#include "base/support/task_pool.hpp"
#include "tests/fuzz/operations/operation_kernels.hpp"
#include "tests/fuzz/operations/witness.hpp"

namespace miscue::fuzz {
namespace {

std::vector<const Operation*> chosen_operations(std::span<const std::string> wanted, int arch) {
    std::vector<const Operation*> chosen;
    for (const Operation& operation : operations()) {
        const bool named = std::ranges::any_of(wanted, [&](const std::string& word) {
            return word == operation.group || word == operation.name;
        });
        if ((named || wanted.empty()) && operation.min_arch <= arch) chosen.push_back(&operation);
    }
    return chosen;
}

/// Prints each failure, and gives their number.
std::size_t check_trials(Witnesses& witnesses, const std::string& witness,
                         std::span<const OperationTrial> trials) {
    const Build build = witnesses.build(witness, source_of(trials));
    if (!build.run) {
        fmt::print("{}: {}\n", witness, build.failure);
        return trials.size();
    }
    std::size_t failures = 0;
    for (std::size_t i = 0; i < trials.size(); ++i) {
        const Outcome outcome = build.run(launch_of(trials[i], i));
        const bool finished = outcome.ending == Ending::finished;
        const std::string wrong =
            finished ? wrong_results(trials[i], outcome.memory) : outcome.message;
        if (finished && wrong.empty()) continue;
        fmt::print("{}: {}: {}\n", witness, trials[i].operation->name, wrong);
        ++failures;
    }
    return failures;
}

bool check_operations(Witnesses& witnesses, const Words& arguments) {
    const std::size_t loaded = arguments.empty() ? 1000 : std::stoul(arguments[0]);
    const std::size_t written = arguments.size() < 2 ? 2 : std::stoul(arguments[1]);
    const auto wanted = std::span(arguments).subspan(std::min<std::size_t>(arguments.size(), 2));
    const auto chosen = chosen_operations(wanted, witnesses.arch());

    const std::size_t parts = std::min<std::size_t>(chosen.size() / 50 + 1, 2 * usable_cores());
    std::atomic<std::size_t> failures = 0;
    for_each_index(parts, usable_cores(), [&](std::size_t part) {
        std::vector<OperationTrial> trials;
        for (std::size_t i = chosen.size() * part / parts; i < chosen.size() * (part + 1) / parts;
             ++i) {
            trials.push_back(trial_of(*chosen[i], written, loaded));
        }
        for (const std::string& witness : witnesses.names()) {
            failures += check_trials(witnesses, witness, trials);
        }
    });
    fmt::print("{} on {}: {}\n", count_of(chosen.size(), "operation"),
               join(witnesses.names(), ", "), count_of(failures, "failure"));
    return !chosen.empty() && failures == 0;
}

}  // namespace
}  // namespace miscue::fuzz

int main(int argc, char** argv) {
    return miscue::fuzz::witness_main(argc, argv, miscue::fuzz::check_operations);
}
