#include "runner/program/workshop.hpp"

#include <algorithm>
#include <cctype>
#include <functional>

#include <fmt/core.h>

#include "base/support/error.hpp"
#include "runner/build/shortage.hpp"

namespace miscue {
namespace {

bool is_harmless_character(unsigned char c) {
    return std::isalnum(c) != 0 || c == '_' || c == '-' || c == '+' || c == '.' || c == '/';
}

bool is_harmless(const fs::path& path) {
    return std::ranges::all_of(path.native(), is_harmless_character);
}

void replace_every(std::string& text, const std::string& old, const std::string& fresh) {
    for (std::size_t at = text.find(old); at != std::string::npos;
         at = text.find(old, at + fresh.size())) {
        text.replace(at, old.size(), fresh);
    }
}

class JobTicket {
public:
    explicit JobTicket(std::counting_semaphore<>& free_jobs) : free_jobs_(free_jobs) {
        // The time-out also recovers from a wake-up that libstdc++ 12 can lose.
        while (!free_jobs_.try_acquire_for(std::chrono::milliseconds(50))) throw_if_interrupted();
    }
    JobTicket(const JobTicket&) = delete;
    JobTicket& operator=(const JobTicket&) = delete;
    ~JobTicket() { free_jobs_.release(); }

private:
    std::counting_semaphore<>& free_jobs_;
};

}  // namespace

Workshop::Workshop(Toolkit toolkit, unsigned jobs, Seconds time_limit)
    : toolkit_(std::move(toolkit)), time_limit_(time_limit), free_jobs_(std::max(jobs, 1U)) {}

fs::path Workshop::new_folder() {
    fs::path folder = root_.path() / std::to_string(folders_++);
    create_folders(folder);
    return folder;
}

NvccRun Workshop::run(const Words& arguments, const fs::path& folder) {
    using Kind = BuildFailure::Kind;
    Words verbose{"-v"};
    verbose.insert(verbose.end(), arguments.begin(), arguments.end());
    const JobTicket ticket(free_jobs_);
    std::optional<FailedBuild> crash;
    for (bool is_repeat = false;; is_repeat = true) {
        ProcessResult result = run_nvcc(toolkit_.nvcc, verbose, folder, time_limit_);
        refuse_shortage(shortage_of_disk(folder));
        result.output = with_real_paths(std::move(result.output));
        for (unsigned i = 0; i < folders_; ++i) {
            result.output =
                without(result.output, (root_.path() / std::to_string(i) / "").native());
        }
        const Transcript transcript(result.output);
        NvccRun run{.messages = printable(join(transcript.messages, "\n")),
                    .cpu_seconds = result.exit.cpu_seconds};
        if (result.succeeded()) {
            const std::scoped_lock lock(mutex_);
            if (crash) unrepeated_crash_ = crash;
            return run;
        }

        const BuildFailure failure = classify_failure(result);
        if (failure.kind == Kind::crash) {
            refuse_shortage(shortage_behind_crash(folder));
            crash = {failure, {}, transcript.commands, run.messages};
        }
        if (!is_repeat && (failure.kind == Kind::crash || failure.kind == Kind::machine)) continue;
        if (failure.kind == Kind::machine) {
            const bool lacks_libnvvm = contains(failure.message, "linker library load error");
            throw SetupError(
                fmt::format("nvcc {} could not build: {}", toolkit_.version, failure.reason()),
                lacks_libnvvm ? "`-dlto` needs nvvm/lib64/libnvvm.so in the toolkit" : "");
        }
        run.failed = FailedBuild{.failure = failure,
                                 .commands = transcript.commands,
                                 .messages = run.messages,
                                 .folder = folder};
        return run;
    }
}

std::optional<FailedBuild> Workshop::unrepeated_crash() const {
    const std::scoped_lock lock(mutex_);
    return unrepeated_crash_;
}

fs::path Workshop::stand_in_for(const fs::path& real, bool copy) {
    const std::scoped_lock lock(mutex_);
    if (const auto known = stand_ins_.find({real, copy}); known != stand_ins_.end()) {
        return known->second;
    }
    std::string name = real.filename();
    std::ranges::replace_if(name, std::not_fn(is_harmless_character), '_');
    fs::path stand_in = new_folder() / name;
    std::error_code error;
    if (copy) {
        fs::copy_file(real, stand_in, error);
    } else {
        fs::create_symlink(real, stand_in, error);
    }
    if (error) throw_system_error("write `" + stand_in.string() + "`", error.value());
    stand_ins_[{real, copy}] = stand_in;
    return stand_in;
}

fs::path Workshop::safe_path(const fs::path& path) {
    if (is_harmless(path)) return path;
    // Through its folder, a file keeps its neighbours.
    if (is_harmless(path.filename())) return safe_path(path.parent_path()) / path.filename();
    return stand_in_for(path, false);
}

fs::path Workshop::safe_input(const fs::path& file) {
    std::error_code ignored;
    return is_harmless(file) && is_harmless(fs::weakly_canonical(file, ignored))
               ? file
               : stand_in_for(file, true);
}

Words Workshop::safe_flags(const Words& flags) {
    Words safe;
    for (const std::string& flag : flags) {
        const std::size_t at = flag.find('=') + 1;
        const std::string name = flag.substr(0, at);
        const bool has_path = name == "-I=" || name == "-isystem=" || name == "-include=" ||
                              name == "-L=" || name == "-ccbin=" || name == "-ldir=";
        safe.push_back(has_path && flag[at] == '/' ? name + safe_path(flag.substr(at)).string()
                                                   : flag);
    }
    return safe;
}

std::string Workshop::with_real_paths(std::string text) const {
    const std::scoped_lock lock(mutex_);
    for (const auto& [real, stand_in] : stand_ins_) replace_every(text, stand_in, real.first);
    return text;
}

bool Workshop::holds(const fs::path& path) const {
    return path.native().starts_with(root_.path().native() + "/");
}

}  // namespace miscue
