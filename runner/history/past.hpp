// Reads a history.
#pragma once

#include <functional>
#include <map>
#include <string>
#include <vector>

#include "base/results/observation.hpp"
#include "base/results/past_run.hpp"
#include "runner/history/case_set.hpp"
#include "runner/history/database.hpp"

namespace miscue::history {

struct MatrixColumn {
    std::string toolkit;
    std::string profile;
    std::string arch;
    std::int64_t setting = 0;  ///< Equal for the columns of one profile and arch.
};

struct CellOutcome {
    std::string signature;  ///< Empty if the cell showed no fault.
    Depth depth = Depth::nothing;
    bool is_flaky = false;
    bool was_tested = true;  ///< If not, it was only built.
};

/// A cell but for its toolkit: the id of the case, and the setting.
using Place = std::pair<std::int64_t, std::int64_t>;

/// What a run saw in one cell.
struct Sighting {
    std::int64_t case_id = 0;
    const MatrixColumn* column = nullptr;
    const CellOutcome* outcome = nullptr;

    [[nodiscard]] Place place() const { return {case_id, column->setting}; }
};

using Sightings = std::vector<Sighting>;

class Past {
public:
    explicit Past(Database database);

    /// Oldest first.
    [[nodiscard]] const std::vector<PastRun>& runs() const { return runs_; }
    [[nodiscard]] const std::map<std::string, std::int64_t>& case_ids() const { return case_ids_; }

    /// The ids of the cases that have ever shown a signature that passes the test, sorted.
    [[nodiscard]] Ids cases_showing(const std::function<bool(const std::string&)>& is_wanted) const;

    /// What each of the runs saw of these cases, whose ids are sorted.
    void replay(const std::vector<PastRun>& runs, const Ids& cases,
                const std::function<void(const PastRun&, const Sightings&)>& listener) const;

private:
    void read_runs();
    void read_dictionaries();
    [[nodiscard]] Ids members(std::int64_t set, const Ids& wanted) const;

    Database database_;
    std::vector<PastRun> runs_;
    std::map<std::string, std::int64_t> case_ids_;
    std::map<std::int64_t, MatrixColumn> columns_;
    std::map<std::int64_t, CellOutcome> outcomes_;
};

}  // namespace miscue::history
