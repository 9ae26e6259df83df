#include "runner/submit/submit.hpp"

#include <algorithm>
#include <map>
#include <set>

#include <fmt/core.h>

#include "base/support/error.hpp"
#include "runner/stored/stored_run.hpp"
#include "runner/submit/shard_command.hpp"
#include "runner/submit/submission.hpp"

namespace miscue {
namespace {

constexpr Seconds shortest_pause(0.5);
constexpr Seconds longest_pause(20);
/// A network file system may show a task's last file only after the task has left the queue.
constexpr Seconds time_for_files(3);
constexpr Seconds time_for_squeue(900);

/// The jobs may well be running, so they are left to it.
struct SlurmIsSilent : SetupError {
    using SetupError::SetupError;
};

/// The error that ends a log, or else its last line.
std::string last_words_in(const fs::path& log) {
    const std::string text = "\n" + try_read_file(log).value_or("");
    const std::string_view whole = trim(text);
    constexpr std::string_view mark = "\nerror: ";
    const std::size_t error = text.rfind(mark);
    return printable(error != std::string::npos
                         ? trim(std::string_view(text).substr(error + mark.size()))
                         : whole.substr(whole.rfind('\n') + 1));
}

class Submitter {
public:
    explicit Submitter(const SubmitRequest& request)
        : request_(request), slurm_(request.sbatch_options), submission_(request.folder) {}

    SubmittedShards run() {
        take_folder();
        request_.on_accepted();
        try {
            for (;;) {
                submit_waiting();
                if (submission_.jobs.empty() && waiting_.empty()) break;
                // A long job is asked about seldom, to spare the cluster's controller.
                const Seconds pause =
                    std::clamp(Seconds(Clock::now() - start_) / 20, shortest_pause, longest_pause);
                wait_for_events(-1, 0, deadline_after(pause));
                look_at_jobs();
            }
        } catch (const SlurmIsSilent&) {
            throw;
        } catch (...) {
            cancel_jobs();
            throw;
        }
        SubmittedShards all = outcome();
        // With nothing left to resume, the same command asks for a new run, as each night's does.
        if (all.missing.empty() && all.doubts.empty()) {
            submission_.identity.clear();
            submission_.save();
        }
        return all;
    }

private:
    [[nodiscard]] std::string name_of_shard(unsigned shard) const {
        return fmt::format("shard {}/{}", shard, request_.shard_count);
    }

    void refuse_busy_folder() const {
        for (const SlurmJob& job : submission_.jobs) {
            for (const auto& [shard, task] : slurm_.tasks_of(job)) {
                if (task.has_ended()) continue;
                throw UsageError(fmt::format("job {} of an earlier `submit` still writes into `{}`",
                                             job.id, request_.folder.string()),
                                 fmt::format("wait for it, or `scancel {}`", job.id));
            }
        }
    }

    void take_folder() {
        const std::string identity = identity_of(request_.command, request_.shard_count);
        if (request_.starts_over || identity != submission_.identity) {
            refuse_busy_folder();
            submission_.start_over(identity);
        }
        Words command = request_.command;
        if (command.front() == "fuzz" && value_of_flag(command, "--seed").empty()) {
            command.insert(command.end(), {"--seed", std::to_string(submission_.seed)});
        }
        write_file_atomically(script_,
                              batch_script(command, request_.shard_count, submission_.folder()));

        std::set<unsigned> queued;
        for (const SlurmJob& job : submission_.jobs) {
            queued.insert(job.shards.begin(), job.shards.end());
            request_.on_event(fmt::format("waiting for job {} of an earlier start", job.id));
        }
        for (unsigned shard = 1; shard <= request_.shard_count; ++shard) {
            // What stopped a shard, or kept it from giving assurance, may have been mended since.
            const std::optional<int> status = submission_.status_of(shard);
            if (status == 2 || status == 3) submission_.forget_status(shard);
            if (queued.contains(shard)) continue;
            (submission_.has_results(shard) ? finished_ : waiting_).insert(shard);
        }
        if (finished_.empty()) return;
        request_.on_event(fmt::format("keeping {} of an earlier start; `--fresh` runs all again",
                                      count_of(finished_.size(), "finished shard")));
    }

    void submit_waiting() {
        for (const unsigned shard : waiting_) submission_.forget_status(shard);
        while (!waiting_.empty()) {
            throw_if_interrupted();
            try {
                submission_.jobs.push_back(
                    slurm_.submit(script_, {waiting_.begin(), waiting_.end()}));
            } catch (const Error& error) {
                if (attempts_.empty()) throw;
                // The work that is under way is worth more than these.
                for (const unsigned shard : std::exchange(waiting_, {})) {
                    ++attempts_[shard];
                    lose(shard, error.what());
                }
                return;
            }
            const SlurmJob& job = submission_.jobs.back();
            for (const unsigned shard : job.shards) {
                ++attempts_[shard];
                waiting_.erase(shard);
            }
            submission_.save();
            request_.on_event(fmt::format("job {}: {}", job.id,
                                          job.shards.size() == 1
                                              ? name_of_shard(job.shards[0])
                                              : count_of(job.shards.size(), "shard")));
        }
    }

    /// Nothing while squeue fails.
    std::optional<std::map<unsigned, SlurmTask>> ask_about(const SlurmJob& job) {
        try {
            auto tasks = slurm_.tasks_of(job);
            silent_since_.reset();
            return tasks;
        } catch (const SetupError& error) {
            if (!silent_since_) {
                silent_since_ = Clock::now();
                request_.on_event(fmt::format("{}; still waiting", error.what()));
            }
            if (Clock::now() - *silent_since_ < time_for_squeue) return std::nullopt;
            throw SlurmIsSilent(error.what(),
                                "the jobs were left alone; the same command waits for them again");
        }
    }

    void look_at_jobs() {
        for (SlurmJob& job : submission_.jobs) {
            const auto tasks = ask_about(job);
            std::vector<unsigned> unsettled;
            for (const unsigned shard : job.shards) {
                // Without squeue, only a task's own word counts.
                SlurmTask task{.state = tasks ? "" : "UNKNOWN"};
                if (tasks && tasks->contains(shard)) task = tasks->at(shard);
                if (!settle(shard, task)) unsettled.push_back(shard);
            }
            job.shards = std::move(unsettled);
        }
        std::erase_if(submission_.jobs, [](const SlurmJob& job) { return job.shards.empty(); });
        submission_.save();
    }

    /// False if the task is still to be waited for. Its state is empty if Slurm has forgotten it.
    bool settle(unsigned shard, const SlurmTask& task) {
        const std::optional<int> status = submission_.status_of(shard);
        if (status == 2) {
            throw UsageError(last_words_in(submission_.log_of(shard)), "",
                             submission_.log_of(shard));
        }
        if (submission_.has_results(shard)) {
            finished_.insert(shard);
            request_.on_event(fmt::format("{} finished with exit {}", name_of_shard(shard),
                                          submission_.status_of(shard).value_or(0)));
            return true;
        }
        if (!task.state.empty() && !task.has_ended()) {
            ended_at_.erase(shard);
            if (task.state == "PENDING" && task.reason != "None" &&
                reasons_.insert(task.reason).second) {
                request_.on_event(fmt::format("Slurm holds tasks back: {}", task.reason));
            }
            return false;
        }
        const Clock::time_point ended = ended_at_.try_emplace(shard, Clock::now()).first->second;
        if (Clock::now() - ended < time_for_files) return false;
        ended_at_.erase(shard);
        std::string how = task.state.empty() ? "it left the queue" : task.state;
        if (status) {
            const std::string said = last_words_in(submission_.log_of(shard));
            how = *status > 128
                      ? signal_name(*status - 128)
                      : fmt::format("exit {}: {}", *status, said.substr(0, said.find('\n')));
        }
        lose(shard, how);
        return true;
    }

    void lose(unsigned shard, const std::string& how) {
        const bool tries_again = attempts_[shard] <= request_.retries;
        request_.on_event(fmt::format("{} was lost ({}){}", name_of_shard(shard), how,
                                      tries_again ? "; trying again" : ""));
        if (tries_again) {
            waiting_.insert(shard);
        } else {
            given_up_[shard] = how;
        }
    }

    void cancel_jobs() {
        for (const SlurmJob& job : submission_.jobs) {
            request_.on_event(
                slurm_.cancel(job)
                    ? fmt::format("cancelled job {}", job.id)
                    : fmt::format("job {0} may still run: try `scancel {0}`", job.id));
        }
    }

    [[nodiscard]] SubmittedShards outcome() const {
        SubmittedShards all;
        for (const unsigned shard : finished_) {
            all.results.push_back(submission_.results_of(shard));
            const std::optional<int> status = submission_.status_of(shard);
            all.found_something = all.found_something || status == 1;
            // A shard that was dealt no work has left none undone.
            if (status != 3 || read_run(all.results.back()).planned_cells == 0) continue;
            const std::string said = last_words_in(submission_.log_of(shard));
            all.doubts.push_back(
                fmt::format("{}: {}", name_of_shard(shard), said.substr(0, said.find('\n'))));
        }
        for (const auto& [shard, how] : given_up_) {
            all.missing.push_back(fmt::format("{} is missing after {} ({})", name_of_shard(shard),
                                              count_of(attempts_.at(shard), "attempt"), how));
        }
        return all;
    }

    const SubmitRequest& request_;
    Slurm slurm_;
    Submission submission_;
    const fs::path script_ = submission_.folder() / "task.sh";
    const Clock::time_point start_ = Clock::now();
    std::set<unsigned> waiting_;  ///< To be submitted.
    std::set<unsigned> finished_;
    std::map<unsigned, std::string> given_up_;
    std::map<unsigned, unsigned> attempts_;
    std::map<unsigned, Clock::time_point> ended_at_;
    std::optional<Clock::time_point> silent_since_;
    std::set<std::string> reasons_;  ///< For waiting, which have been told.
};

}  // namespace

SubmittedShards submit_shards(const SubmitRequest& request) {
    check_shard_command(request.command);
    return Submitter(request).run();
}

}  // namespace miscue
