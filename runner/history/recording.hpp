#pragma once

#include "base/results/run_record.hpp"
#include "runner/history/database.hpp"

namespace miscue::history {

struct Recorded {
    std::int64_t run = 0;  ///< Its id.
    bool is_new = false;
};

/// Adds the run unless it is there. `started` is the time to file it under.
Recorded insert_run(const Database& database, const RunRecord& run, const std::string& started);

}  // namespace miscue::history
