#include "runner/history/history.hpp"

#include <algorithm>
#include <set>

#include <fmt/core.h>

#include "base/support/error.hpp"
#include "base/support/files.hpp"
#include "base/support/suggest.hpp"
#include "runner/history/history_file.hpp"
#include "runner/history/recording.hpp"
#include "runner/history/spell.hpp"

namespace miscue {
namespace {

using history::Past;
using history::Sighting;
using history::Sightings;

/// The cells or the finding that the user asked about. An empty part stands for all.
struct Subject {
    history::Ids cases;
    std::string signature;
    std::string toolkit;
    std::string profile;
    std::string arch;

    [[nodiscard]] bool holds(const history::MatrixColumn& column) const {
        return (toolkit.empty() || column.toolkit == toolkit ||
                column.toolkit.starts_with(toolkit + ".")) &&
               (profile.empty() || column.profile == profile) &&
               (arch.empty() || column.arch == arch);
    }
};

Subject subject_named(const Past& past, const std::string& text) {
    // The name of a scanned file may have colons of its own, so the longest name wins.
    std::vector<std::string> parts;
    for (std::string name = text; parts.size() <= 3;) {
        if (const auto found = past.case_ids().find(name); found != past.case_ids().end()) {
            parts.resize(3);
            return {{found->second}, "", parts[0], parts[1], parts[2]};
        }
        const std::size_t colon = name.rfind(':');
        if (colon == std::string::npos) break;
        parts.insert(parts.begin(), name.substr(colon + 1));
        name.resize(colon);
    }
    std::set<std::string> known;
    Subject subject{.cases = past.cases_showing([&](const std::string& signature) {
                        return *known.insert(signature).first == text;
                    }),
                    .signature = text};
    if (!subject.cases.empty()) return subject;
    for (const auto& [name, id] : past.case_ids()) known.insert(name);
    throw unknown_name("case, cell or signature", text, {known.begin(), known.end()});
}

Past past_in(const fs::path& database) {
    std::error_code ignored;
    if (!fs::exists(database, ignored)) {
        throw UsageError(fmt::format("there is no history `{}`", database.string()),
                         "record runs with `--history FILE`, or with `miscue history add DIR`");
    }
    return Past(history::snapshot_of(database));
}

/// By signature, for the findings that fail in the last of the runs.
std::map<std::string, std::string> failing_since(const Past& past, const std::vector<PastRun>& runs,
                                                 const std::set<std::string>& signatures) {
    std::map<std::string, history::Chronicle> chronicles;
    std::map<history::Place, std::set<history::Chronicle*>> followers;
    const history::Ids cases =
        past.cases_showing([&](const std::string& shown) { return signatures.contains(shown); });
    past.replay(runs, cases, [&](const PastRun& run, const Sightings& sightings) {
        for (const Sighting& sighting : sightings) {
            const std::string& shown = sighting.outcome->signature;
            if (!signatures.contains(shown)) continue;
            followers[sighting.place()].insert(&chronicles.try_emplace(shown, shown).first->second);
        }
        std::map<history::Chronicle*, Sightings> shares;
        for (const Sighting& sighting : sightings) {
            const auto found = followers.find(sighting.place());
            if (found == followers.end()) continue;
            for (history::Chronicle* chronicle : found->second)
                shares[chronicle].push_back(sighting);
        }
        for (const auto& [chronicle, share] : shares) chronicle->see(run, share);
    });
    std::map<std::string, std::string> since;
    for (const auto& [signature, chronicle] : chronicles) {
        if (const auto first = chronicle.story().overall.failing_since)
            since[signature] = first->started;
    }
    return since;
}

}  // namespace

fs::path default_history() {
    fs::path state = environment_value("XDG_STATE_HOME");
    if (!state.is_absolute()) {
        const fs::path home = environment_value("HOME");
        if (home.empty()) {
            throw UsageError("there is no place for the history: HOME is not set",
                             "name a file with `--history`");
        }
        state = home / ".local/state";
    }
    return state / "miscue/history.db";
}

bool record_run(const fs::path& database, const RunRecord& run, const std::string& undated) {
    const std::string started = !run.started.empty() ? run.started
                                : !undated.empty()   ? undated
                                                     : utc_now();
    const history::Database opened = history::open_for_writing(database);
    const bool is_new = history::insert_run(opened, run, started).is_new;
    opened.execute("COMMIT");
    return is_new;
}

void check_history(const fs::path& database) {
    history::snapshot_of(database);
}

Trend trend_up_to(const fs::path& database, const RunRecord& run) {
    history::Database copy = history::snapshot_of(database);
    copy.execute("BEGIN");
    const std::int64_t id =
        history::insert_run(copy, run, run.started.empty() ? utc_now() : run.started).run;
    const Past past(std::move(copy));
    std::vector<PastRun> runs;
    for (const PastRun& other : past.runs()) {
        if (other.kind == run.kind) runs.push_back(other);
        if (other.id == id) break;
    }
    std::set<std::string> signatures;
    for (const Result& cell : run.results) {
        if (shows_fault(cell)) signatures.insert(fault_signature(cell));
    }
    return {{runs.begin(), runs.end()}, failing_since(past, runs, signatures)};
}

std::vector<PastRun> past_runs(const fs::path& database) {
    return past_in(database).runs();
}

Story story_of(const fs::path& database, const std::string& subject_text) {
    const Past past = past_in(database);
    const Subject subject = subject_named(past, subject_text);

    // A pass counts only where it has ever failed, and at a depth at which it has.
    std::map<history::Place, Depth> troubled;
    past.replay(past.runs(), subject.cases, [&](const PastRun&, const Sightings& sightings) {
        for (const Sighting& sighting : sightings) {
            const auto& [signature, depth, is_flaky, tested] = *sighting.outcome;
            if (signature.empty() || !subject.holds(*sighting.column)) continue;
            if (!subject.signature.empty() && signature != subject.signature) continue;
            Depth& least = troubled.try_emplace(sighting.place(), depth).first->second;
            least = std::min(least, depth);
        }
    });
    const auto is_beside_the_point = [&](const Sighting& sighting) {
        if (!subject.holds(*sighting.column)) return true;
        if (troubled.empty()) return !sighting.outcome->was_tested;
        const auto found = troubled.find(sighting.place());
        return found == troubled.end() || sighting.outcome->depth < found->second;
    };
    history::Chronicle chronicle(subject.signature);
    past.replay(past.runs(), subject.cases, [&](const PastRun& run, Sightings sightings) {
        std::erase_if(sightings, is_beside_the_point);
        chronicle.see(run, sightings);
    });
    Story story = chronicle.story();
    story.subject = subject_text;
    return story;
}

}  // namespace miscue
