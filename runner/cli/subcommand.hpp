// What a subcommand tells the parser about itself.
#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <variant>
#include <vector>

#include "runner/config/settings.hpp"

namespace miscue {

enum class ExitCode { nothing_wrong = 0, something_wrong = 1, bad_usage = 2, could_not_run = 3 };

/// A flag or a positional argument that `miscue.toml` cannot set.
struct Option {
    const char* flags;  ///< Such as `-o,--out`. A name without a dash is positional.
    const char* value_name;
    const char* help;
    /// A `bool` takes no value, `Words` may be repeated, and a `Seconds` must be positive.
    std::variant<bool*, std::string*, Words*, Seconds*, std::uint64_t*> target;
};

struct Subcommand {
    const char* name;
    const char* summary;
    const char* examples;
    Words setting_keys;
    std::vector<Option> options;
    Words* after_separator = nullptr;  ///< Gets all that follows `--`, if the command takes that.
    bool takes_cases = false;          ///< Its positional arguments are the user's own cases.
    bool reads_config = true;
    /// Owns what the options point to.
    std::function<ExitCode(const Settings&)> run;
};

}  // namespace miscue
