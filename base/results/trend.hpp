#pragma once

#include <map>
#include <string>
#include <vector>

#include "base/results/run_record.hpp"

namespace miscue {

struct TrendPoint {
    std::string started;
    std::vector<std::string> toolkits;
    Tally tally;
    std::size_t findings = 0;
};

/// What the history knows about a run and those before it.
struct Trend {
    std::vector<TrendPoint> runs;  ///< Oldest first.
    /// By signature: when the first run of its present unbroken spell of failure started.
    std::map<std::string, std::string> failing_since;
};

}  // namespace miscue
