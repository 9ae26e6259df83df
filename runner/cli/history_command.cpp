#include <sys/stat.h>

#include <fmt/chrono.h>

#include "base/support/error.hpp"
#include "base/support/files.hpp"
#include "reports/upgrade/history_text.hpp"
#include "runner/cli/commands.hpp"
#include "runner/history/history.hpp"
#include "runner/stored/stored_run.hpp"

namespace miscue {
namespace {

struct HistoryRequest {
    Words words;
    bool as_json = false;
};

void history_add(const fs::path& database, const fs::path& folder) {
    const RunRecord run = read_run(folder);
    // Runs of version 0.1 do not say when they started.
    struct stat status{};
    const bool is_dated = ::stat((folder / "run.json").c_str(), &status) == 0;
    const bool is_new = record_run(
        database, run, is_dated ? fmt::format("{:%FT%TZ}", fmt::gmtime(status.st_mtime)) : "");
    fmt::print("`{}` is {} in `{}`\n", printable(folder.string()), is_new ? "now" : "already",
               printable(database.string()));
}

ExitCode history_command(const Settings& settings, const HistoryRequest& request) {
    const fs::path database = settings.history.empty() ? default_history() : settings.history;
    const Words& words = request.words;
    if (words.empty()) {
        const std::vector<PastRun> runs = past_runs(database);
        fmt::print("{}", request.as_json ? past_runs_json(runs) : past_runs_text(runs));
    } else if (words[0] == "add") {
        if (words.size() == 1)
            throw UsageError("no run was named", "write `miscue history add DIR`");
        if (request.as_json) throw UsageError("`history add` has no `--json`");
        for (std::size_t i = 1; i < words.size(); ++i) history_add(database, words[i]);
    } else if (words.size() == 1) {
        const Story story = story_of(database, words[0]);
        fmt::print("{}", request.as_json ? story_json(story) : story_text(story));
    } else {
        throw UsageError(fmt::format("unexpected argument `{}`", words[1]),
                         "name one case, cell or signature, in quotes if it has spaces");
    }
    return ExitCode::nothing_wrong;
}

}  // namespace

Subcommand history_subcommand() {
    const auto request = std::make_shared<HistoryRequest>();
    return {
        .name = "history",
        .summary = "List past runs, or say since when a case, a cell or a finding has failed",
        .examples =
            "  miscue history add miscue-out\n"
            "  miscue history\n"
            "  miscue history growcut/original:13.0:default:sm_90\n"
            "  miscue history compiler-crash:cicc:SIGSEGV --json --history team.db",
        .setting_keys = {"history"},
        .options = {{"subject", "[SUBJECT | add DIR...]",
                     "A signature, or CASE[:TOOLKIT[:PROFILE[:ARCH]]]", &request->words},
                    {"--json", "", "Print the answer as one JSON object", &request->as_json}},
        .run = [request](const Settings& settings) { return history_command(settings, *request); }};
}

}  // namespace miscue
