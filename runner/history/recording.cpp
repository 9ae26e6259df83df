#include "runner/history/recording.hpp"

#include <algorithm>
#include <map>
#include <set>
#include <tuple>

#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include "base/results/observation.hpp"
#include "base/support/digest.hpp"
#include "base/support/text.hpp"
#include "runner/history/case_set.hpp"

namespace miscue::history {
namespace {

/// The same for a run in memory and for its folder, whatever the order of its cells.
std::string identity_of(const RunRecord& run) {
    std::uint64_t cells = 0;
    for (const Result& cell : run.results) {
        const std::string text = fmt::format("{} {} {}", printable(cell_name(cell)),
                                             name_of(cell.verdict), name_of(cell.engine));
        cells += std::stoull(digest_of(text).substr(0, 16), nullptr, 16);
    }
    return Key("history-run/1")
        .add("kind", run.kind)
        .add("started", run.started)
        .add("selection", run.selection)
        .add("shard", fmt::format("{}/{}", run.shard.index, run.shard.count))
        .add("seconds", fmt::format("{}", run.costs.wall_seconds))
        .add("cells", std::to_string(cells))
        .digest();
}

/// A table that gives each distinct value an id.
class Dictionary {
public:
    Dictionary(const Database& database, const char* find, const char* add)
        : find_(database, find), add_(database, add) {}

    /// 0 if the value is not there.
    template <typename... Values>
    std::int64_t find(const Values&... values) {
        return find_.with(values...).step() ? find_.number(0) : 0;
    }

    template <typename... Values>
    std::int64_t id_of(const Values&... values) {
        const std::int64_t id = find(values...);
        return id != 0 ? id : add_.with(values...).insert();
    }

private:
    Statement find_;
    Statement add_;
};

/// 0 for a case that is left out: of the countless programs of a campaign, only those matter that
/// have ever failed.
std::map<std::string_view, std::int64_t> case_ids(const Database& database, const RunRecord& run) {
    std::map<std::string_view, std::int64_t> ids;
    for (const Result& cell : run.results) {
        ids[cell.case_name] |= run.kind != "fuzz" || shows_fault(cell) ? 1 : 0;
    }
    Dictionary cases(database, "SELECT id FROM cases WHERE name = ?",
                     "INSERT INTO cases (name) VALUES (?)");
    for (auto& [name, id] : ids) id = id != 0 ? cases.id_of(name) : cases.find(name);
    return ids;
}

void insert_sightings(const Database& database, const RunRecord& run, std::int64_t run_id) {
    using View = std::string_view;
    const auto ids = case_ids(database, run);
    std::map<std::tuple<View, View, View, Verdict, EngineKind, std::string>, Ids> groups;
    for (const Result& cell : run.results) {
        const std::int64_t id = ids.at(cell.case_name);
        if (id == 0 || depth_of(cell) == Depth::nothing) continue;
        const EngineKind engine = was_tested(cell) ? cell.engine : EngineKind::none;
        groups[{cell.toolkit, cell.profile, cell.arch, cell.verdict, engine, fault_signature(cell)}]
            .push_back(id);
    }
    Dictionary columns(database,
                       "SELECT id FROM columns WHERE toolkit = ? AND profile = ? AND arch = ?",
                       "INSERT INTO columns (toolkit, profile, arch) VALUES (?, ?, ?)");
    Dictionary outcomes(
        database, "SELECT id FROM outcomes WHERE verdict = ? AND engine = ? AND signature = ?",
        "INSERT INTO outcomes (verdict, engine, signature) VALUES (?, ?, ?)");
    Dictionary sets(database, "SELECT id FROM case_sets WHERE ranges = ?",
                    "INSERT INTO case_sets (ranges) VALUES (?)");
    Statement add(database, "INSERT INTO sightings VALUES (?, ?, ?, ?)");
    for (auto& [key, cases] : groups) {
        const auto& [toolkit, profile, arch, verdict, engine, signature] = key;
        const std::int64_t column = columns.id_of(toolkit, profile, arch);
        const std::int64_t outcome = outcomes.id_of(name_of(verdict), name_of(engine), signature);
        const std::string set = encode_case_set(std::move(cases));
        add.with(run_id, column, outcome, sets.id_of(Blob{set})).step();
    }
}

}  // namespace

Recorded insert_run(const Database& database, const RunRecord& run, const std::string& started) {
    const std::string identity = identity_of(run);
    Statement find(database, "SELECT id FROM runs WHERE identity = ?");
    if (find.with(identity).step()) return {find.number(0), false};

    Tally tally;
    std::set<std::string_view> signatures;
    for (const Result& cell : run.results) {
        tally.add(cell.verdict);
        if (cell.failure) signatures.insert(cell.failure->signature);
    }
    Words toolkits;
    for (const ToolkitRecord& toolkit : run.toolkits) toolkits.push_back(printable(toolkit.name));
    const bool is_whole = run.shard.count == 1 && run.results.size() >= run.planned_cells;
    const std::int64_t id =
        Statement(
            database,
            "INSERT INTO runs (identity, kind, started, suite, toolkits, whole, passed, known, "
            "failed, untested, findings) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)")
            .with(identity, run.kind, started, run.suite, nlohmann::json(toolkits).dump(), is_whole,
                  tally.passed, tally.known, tally.failed, tally.untested, signatures.size())
            .insert();
    insert_sightings(database, run, id);
    return {id, true};
}

}  // namespace miscue::history
