#include "runner/submit/slurm.hpp"

#include <fcntl.h>

#include <algorithm>
#include <array>
#include <cstdlib>
#include <thread>

#include <fmt/core.h>

#include "base/support/error.hpp"

namespace miscue {
namespace {

constexpr Seconds client_time_limit(300);

void check_sbatch_options(const Words& options) {
    bool may_be_value = false;
    for (const std::string& option : options) {
        const std::string name = option.substr(0, option.find('='));
        const Words ours{"--array", "--wrap", "--wait", "-W", "--test-only", "--"};
        if (std::ranges::count(ours, name) > 0 || option.starts_with("-a")) {
            throw UsageError(fmt::format("`{}` cannot be given to sbatch", option),
                             "miscue lays out the array and waits for it");
        }
        if (option.starts_with('-') ? contains(name, " ") : !may_be_value) {
            throw UsageError(fmt::format("`{}` is not one option of sbatch", option),
                             "write each as in `--sbatch=--partition=gpu`");
        }
        may_be_value = option.starts_with('-') && name == option;
    }
}

/// Ours, without the variables that would hide a task or change what a client does.
Words environment_for_clients() {
    const Words dropped{"SQUEUE_", "SCANCEL_", "SLURM_ARRAY_", "SBATCH_ARRAY_INX=", "SBATCH_WAIT="};
    Words variables;
    for (char** entry = environ; *entry != nullptr; ++entry) {
        const std::string_view variable = *entry;
        const auto starts = [&](const std::string& start) { return variable.starts_with(start); };
        if (std::ranges::none_of(dropped, starts)) variables.emplace_back(variable);
    }
    return variables;
}

ProcessResult run_despite_interrupt(const Command& command) {
    const TempFolder folder;
    const fs::path log = folder.path() / "output";
    const Descriptor file(::open(log.c_str(), O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, 0600));
    Child child(command, {.output = file.get(), .error = file.get()});
    const Clock::time_point deadline = deadline_after(client_time_limit);
    while (!child.has_ended() && Clock::now() < deadline) {
        std::this_thread::sleep_for(std::chrono::milliseconds(10));
    }
    const bool timed_out = !child.has_ended();
    return {child.finish(), timed_out, read_file(log)};
}

std::string complaint_of(const ProcessResult& result) {
    return result.timed_out ? "no answer" : printable(trim(result.output));
}

/// Such as `1-3,7`.
std::string index_list(const std::vector<unsigned>& shards, unsigned offset) {
    Words ranges;
    for (std::size_t first = 0, last = 0; first < shards.size(); first = ++last) {
        while (last + 1 < shards.size() && shards[last + 1] == shards[last] + 1) ++last;
        ranges.push_back(first == last
                             ? std::to_string(shards[first] - offset)
                             : fmt::format("{}-{}", shards[first] - offset, shards[last] - offset));
    }
    return join(ranges, ",");
}

/// Reads `ID` or `ID;CLUSTER`, which a site's own messages may surround.
void read_job_id(const ProcessResult& answer, SlurmJob& job) {
    for (const std::string_view line : split(answer.output, '\n')) {
        const std::string_view id = line.substr(0, line.find(';'));
        if (id.empty() || id.find_first_not_of("0123456789") != std::string_view::npos) continue;
        job.id = id;
        job.cluster = trim(line.substr(std::min(id.size() + 1, line.size())));
    }
    if (job.id.empty()) throw SetupError("sbatch named no job: " + complaint_of(answer));
}

Words with_cluster_of(const SlurmJob& job, Words arguments) {
    if (!job.cluster.empty()) arguments.insert(arguments.begin(), "--clusters=" + job.cluster);
    return arguments;
}

}  // namespace

bool SlurmTask::has_ended() const {
    constexpr std::array<std::string_view, 9> ends{"BOOT_FAIL",     "CANCELLED", "COMPLETED",
                                                   "DEADLINE",      "FAILED",    "NODE_FAIL",
                                                   "OUT_OF_MEMORY", "PREEMPTED", "TIMEOUT"};
    return std::ranges::count(ends, state) > 0;
}

Slurm::Slurm(Words sbatch_options) : options_(std::move(sbatch_options)) {
    check_sbatch_options(options_);
    for (const char* name : {"sbatch", "squeue", "scancel"}) {
        const auto program = find_program(name, environment_value("PATH"));
        if (!program) {
            throw SetupError(fmt::format("`{}` is not on PATH", name),
                             "run this where Slurm's clients are, or use `--shard` and `merge`");
        }
        clients_[name] = *program;
    }
}

Command Slurm::client(const std::string& name, const Words& arguments) const {
    Words words{clients_.at(name)};
    words.insert(words.end(), arguments.begin(), arguments.end());
    return {.words = words, .environment = environment_for_clients()};
}

SlurmJob Slurm::submit(const fs::path& script, const std::vector<unsigned>& shards) {
    for (;;) {
        // Where it fits, a task's index is its shard's number.
        const unsigned size = array_size_.value_or(shards.back() + 1);
        SlurmJob job{.offset = shards.front() < size ? 0 : shards.front()};
        std::ranges::copy_if(shards, std::back_inserter(job.shards), [&](unsigned shard) {
            return shard - job.offset < std::max(size, 1U);
        });
        // The script keeps its own log, since Slurm would expand a `%` in the path.
        Words arguments{"--parsable", "--job-name=miscue", "--output=/dev/null"};
        arguments.insert(arguments.end(), options_.begin(), options_.end());
        if (size > 0) arguments.push_back("--array=" + index_list(job.shards, job.offset));
        arguments.insert(arguments.end(), {script, std::to_string(job.offset)});

        const ProcessResult answer = run_despite_interrupt(client("sbatch", arguments));
        if (answer.succeeded()) {
            read_job_id(answer, job);
            return job;
        }
        const std::string said = lower_case(answer.output);
        if (size > 0 && contains(said, "invalid job array")) {
            array_size_ = size / 2;
            continue;
        }
        const std::string message = fmt::format("sbatch refuses the job: {}", complaint_of(answer));
        if (!options_.empty() && (contains(said, "invalid") || contains(said, "option"))) {
            throw UsageError(message, "check the `--sbatch` options");
        }
        throw SetupError(message);
    }
}

std::map<unsigned, SlurmTask> Slurm::tasks_of(const SlurmJob& job) const {
    const Words arguments{"--noheader",       "--all",
                          "--array",          "--states=all",
                          "--jobs=" + job.id, "--format=task|%K|%T|%r"};
    const ProcessResult answer =
        run_process(client("squeue", with_cluster_of(job, arguments)), client_time_limit);
    if (!answer.succeeded() && !contains(answer.output, "Invalid job id")) {
        throw SetupError(fmt::format("squeue fails: {}", complaint_of(answer)));
    }
    std::map<unsigned, SlurmTask> tasks;
    for (const std::string_view line : split(answer.output, '\n')) {
        const std::vector<std::string_view> fields = split(trim(line), '|');
        if (fields.size() < 3 || fields[0] != "task") continue;
        // A job that is no array has the index `N/A`, which reads as 0.
        const auto index = std::strtoul(std::string(fields[1]).c_str(), nullptr, 10);
        const SlurmTask task{std::string(fields[2]), fields.size() > 3 ? printable(fields[3]) : ""};
        const auto [known, is_new] = tasks.emplace(job.offset + static_cast<unsigned>(index), task);
        if (!is_new && !task.has_ended()) known->second = task;
    }
    return tasks;
}

bool Slurm::cancel(const SlurmJob& job) const {
    const ProcessResult answer =
        run_despite_interrupt(client("scancel", with_cluster_of(job, {job.id})));
    return answer.succeeded() || contains(answer.output, "Invalid job id");
}

}  // namespace miscue
