// What `miscue history` tells.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "base/results/trend.hpp"

namespace miscue {

struct PastRun : TrendPoint {
    std::int64_t id = 0;
    std::string kind;
    std::string suite;
    bool is_whole = true;  ///< Neither a lone shard nor cut short.
};

/// A run, and the toolkit with which it saw something.
struct Moment {
    std::int64_t run = 0;
    std::string started;
    std::string toolkit;
};

/// How a case, a cell or a finding has fared.
struct Course {
    std::optional<Moment> failing_since;  ///< Nothing if it is not failing.
    std::optional<Moment> last_failed;
    std::optional<Moment> last_passed;
    std::size_t failing_runs = 0;         ///< Of the present spell.
    std::vector<std::string> signatures;  ///< Of the present spell's cells that still fail.
};

struct Story {
    std::string subject;
    Course overall;
    std::vector<std::pair<std::string, Course>> toolkits;  ///< Oldest first.
};

}  // namespace miscue
