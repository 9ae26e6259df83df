#include "runner/submit/submission.hpp"

#include <fcntl.h>
#include <sys/file.h>

#include <cerrno>
#include <charconv>
#include <random>

#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include "base/support/error.hpp"
#include "runner/stored/stored_run.hpp"

namespace miscue {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(SlurmJob, id, cluster, offset, shards)

namespace {

constexpr int submission_schema = 1;
constexpr const char* record_name = "submission.json";
constexpr const char* lock_name = "lock";

}  // namespace

Submission::Submission(const fs::path& folder) : folder_(fs::absolute(folder)) {
    create_folders(folder_);
    if (!fs::is_empty(folder_) && !fs::exists(folder_ / record_name) &&
        !fs::exists(folder_ / lock_name)) {
        throw UsageError(
            fmt::format("`{}` holds files that `submit` did not write", folder.string()),
            "give `--out` a folder of its own");
    }
    lock_ = Descriptor(::open((folder_ / lock_name).c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0666));
    if (!lock_) throw_system_error(fmt::format("write in `{}`", folder.string()), errno);
    // Some cluster file systems have no locks, and give another error.
    if (::flock(lock_.get(), LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK) {
        throw UsageError(fmt::format("another `submit` is using `{}`", folder.string()),
                         "wait for it, or give another `--out`");
    }
    if (fs::exists(folder_ / record_name)) load();
}

void Submission::load() {
    const fs::path path = folder_ / record_name;
    try {
        const auto record = nlohmann::json::parse(read_file(path));
        if (record.at("schema") != submission_schema) {
            throw UsageError(
                fmt::format("`{}` has schema {}, and this miscue reads {}", path.string(),
                            record.at("schema").dump(), submission_schema),
                "use the miscue that wrote it, or give another `--out`");
        }
        record.at("identity").get_to(identity);
        record.at("seed").get_to(seed);
        record.at("jobs").get_to(jobs);
    } catch (const nlohmann::json::exception& error) {
        throw UsageError(fmt::format("`{}` is damaged: {}", path.string(), error.what()),
                         "remove it to start over");
    }
}

void Submission::save() const {
    const nlohmann::json record{
        {"schema", submission_schema}, {"identity", identity}, {"seed", seed}, {"jobs", jobs}};
    write_file_atomically(folder_ / record_name, record.dump() + "\n");
}

void Submission::start_over(std::string new_identity) {
    for (const fs::directory_entry& entry : fs::directory_iterator(folder_)) {
        const std::string stem = entry.path().stem();
        if (stem.find_first_not_of("0123456789") == std::string::npos) fs::remove_all(entry);
    }
    identity = std::move(new_identity);
    seed = std::random_device()() % 1'000'000;
    jobs.clear();
    save();
}

fs::path Submission::results_of(unsigned shard) const {
    return folder_ / std::to_string(shard);
}

fs::path Submission::log_of(unsigned shard) const {
    return results_of(shard).replace_extension(".log");
}

std::optional<int> Submission::status_of(unsigned shard) const {
    const std::string text =
        try_read_file(results_of(shard).replace_extension(".status")).value_or("");
    int status = 0;
    if (std::from_chars(text.data(), text.data() + text.size(), status).ec != std::errc()) {
        return std::nullopt;
    }
    return status;
}

void Submission::forget_status(unsigned shard) const {
    fs::remove(results_of(shard).replace_extension(".status"));
}

bool Submission::has_results(unsigned shard) const {
    const std::optional<int> status = status_of(shard);
    if (status != 0 && status != 1 && status != 3) return false;
    try {
        const RunRecord run = read_run(results_of(shard));
        return run.results.size() >= run.planned_cells;
    } catch (const Error&) {
        return false;
    }
}

}  // namespace miscue
