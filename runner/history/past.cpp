#include "runner/history/past.hpp"

#include <algorithm>
#include <set>

#include <nlohmann/json.hpp>

namespace miscue::history {
namespace {

template <typename Row>
const Row& row_at(const std::map<std::int64_t, Row>& rows, std::int64_t id,
                  const Database& database) {
    const auto found = rows.find(id);
    if (found == rows.end()) database.throw_damaged("a row refers to one that is not there");
    return found->second;
}

Depth depth_on(std::string_view engine) {
    for (const EngineKind kind : {EngineKind::ptx, EngineKind::sass, EngineKind::gpu}) {
        if (engine == name_of(kind)) return depth_of({.engine = kind, .verdict = Verdict::pass});
    }
    return Depth::built;
}

}  // namespace

Past::Past(Database database) : database_(std::move(database)) {
    read_runs();
    read_dictionaries();
}

void Past::read_runs() {
    Statement rows(database_,
                   "SELECT id, kind, started, suite, toolkits, whole, passed, known, failed, "
                   "untested, findings FROM runs ORDER BY started, id");
    const auto count = [&](int column) { return static_cast<std::size_t>(rows.number(column)); };
    while (rows.step()) {
        PastRun& run = runs_.emplace_back();
        run.id = rows.number(0);
        run.kind = rows.bytes(1);
        run.started = rows.bytes(2);
        run.suite = rows.bytes(3);
        try {
            nlohmann::json::parse(rows.bytes(4)).get_to(run.toolkits);
        } catch (const nlohmann::json::exception&) {
            database_.throw_damaged("the toolkits of a run are not a list");
        }
        run.is_whole = rows.number(5) != 0;
        run.tally = {count(6), count(7), count(8), count(9)};
        run.findings = count(10);
    }
}

void Past::read_dictionaries() {
    for (Statement rows(database_, "SELECT name, id FROM cases"); rows.step();) {
        case_ids_.emplace(rows.bytes(0), rows.number(1));
    }
    std::map<std::pair<std::string, std::string>, std::int64_t> settings;
    for (Statement rows(database_, "SELECT id, toolkit, profile, arch FROM columns");
         rows.step();) {
        const auto setting = settings.try_emplace({rows.bytes(2), rows.bytes(3)}, rows.number(0));
        columns_[rows.number(0)] = {rows.bytes(1), rows.bytes(2), rows.bytes(3),
                                    setting.first->second};
    }
    for (Statement rows(database_, "SELECT id, signature, engine, verdict FROM outcomes");
         rows.step();) {
        const std::string verdict = rows.bytes(3);
        outcomes_[rows.number(0)] = {
            rows.bytes(1), depth_on(rows.bytes(2)), verdict == name_of(Verdict::flaky),
            verdict != name_of(Verdict::not_run) && verdict != name_of(Verdict::unsupported)};
    }
}

Ids Past::members(std::int64_t set, const Ids& wanted) const {
    Statement row(database_, "SELECT ranges FROM case_sets WHERE id = ?");
    const auto found = row.with(set).step() ? members_among(row.bytes(0), wanted) : std::nullopt;
    if (!found) database_.throw_damaged("a set of cases cannot be read");
    return *found;
}

Ids Past::cases_showing(const std::function<bool(const std::string&)>& is_wanted) const {
    Ids all;
    for (const auto& [name, id] : case_ids_) all.push_back(id);
    std::ranges::sort(all);
    std::set<std::int64_t> cases;
    for (Statement rows(database_, "SELECT DISTINCT outcome, cases FROM sightings"); rows.step();) {
        const std::string& signature = row_at(outcomes_, rows.number(0), database_).signature;
        if (signature.empty() || !is_wanted(signature)) continue;
        for (const std::int64_t id : members(rows.number(1), all)) cases.insert(id);
    }
    return {cases.begin(), cases.end()};
}

void Past::replay(const std::vector<PastRun>& runs, const Ids& cases,
                  const std::function<void(const PastRun&, const Sightings&)>& listener) const {
    std::map<std::int64_t, Ids> sets;
    Statement rows(database_, "SELECT place, outcome, cases FROM sightings WHERE run = ?");
    Sightings sightings;
    for (const PastRun& run : runs) {
        sightings.clear();
        for (rows.with(run.id); rows.step();) {
            const auto [set, is_new] = sets.try_emplace(rows.number(2));
            if (is_new) set->second = members(set->first, cases);
            if (set->second.empty()) continue;
            const MatrixColumn& column = row_at(columns_, rows.number(0), database_);
            const CellOutcome& outcome = row_at(outcomes_, rows.number(1), database_);
            for (const std::int64_t id : set->second) sightings.push_back({id, &column, &outcome});
        }
        listener(run, sightings);
    }
}

}  // namespace miscue::history
