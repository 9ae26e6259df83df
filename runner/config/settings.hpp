#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "base/results/run_record.hpp"
#include "runner/config/given.hpp"
#include "runner/run/run_options.hpp"

namespace miscue {

/// Checked settings, with defaults filled in.
struct Settings {
    std::string suite;
    bool suite_named = false;
    Words paths;  ///< The user's own cases, which replace the shipped ones.
    Words filters;
    std::string only;                     ///< `kernels`, `programs` or `all`.
    std::vector<Profile> known_profiles;  ///< Shipped, then the user's.
    std::vector<Profile> profiles;        ///< The selected ones.
    bool profiles_named = false;          ///< By the user, rather than by the suite.
    Words toolkits;
    std::vector<GivenValue> archs;     ///< Checked later, since a toolkit may know new ones.
    std::optional<EngineKind> engine;  ///< Nothing for `auto`.
    EngineKind required_engine = EngineKind::none;
    bool expects_known_faults = true;
    RunOptions run;
    std::uint64_t cache_bytes = 0;
    std::filesystem::path out;
    Shard shard;
    std::filesystem::path baseline;  ///< Empty for none.
    std::filesystem::path history;   ///< The database; empty if none was named.
    /// Flags that a command needs to judge one cell as this run does.
    Words repeated_flags;
};

/// Throws `UsageError` for a bad value.
Settings resolve_settings(const GivenSettings& given);

}  // namespace miscue
