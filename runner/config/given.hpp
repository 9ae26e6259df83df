// Settings as they were given, by flag or in miscue.toml, before their values are checked.
#pragma once

#include <array>
#include <filesystem>
#include <map>
#include <string>
#include <vector>

#include "base/support/text.hpp"
#include "runner/matrix/profile.hpp"

namespace miscue {

enum class SettingType {
    word,
    number,
    path,      ///< In a file, relative to that file.
    words,     ///< The flag may be repeated, and the key takes an array.
    toolkits,  ///< Words, some of which are paths.
    optional_word,
};

struct SettingRow {
    const char* key;
    const char* flags;
    SettingType type;
    const char* value_name;
    const char* help;
};

inline constexpr std::array<SettingRow, 19> setting_rows{{
    {"suite", "--suite", SettingType::word, "quick|full", "The suite; quick by default"},
    {"filters", "--filter", SettingType::words, "GLOB", "Only these cases or this family"},
    {"only", "--only", SettingType::word, "kernels|programs",
     "Only kernel cases, or only program and build cases"},
    {"profiles", "--profile", SettingType::words, "NAME", "A profile; the suite's by default"},
    {"toolkits", "--toolkit", SettingType::toolkits, "T",
     "A root folder, nvcc path or version; all installed by default"},
    {"archs", "--arch", SettingType::words, "sm_NN",
     "An arch; the GPU's (else sm_90), sm_75 and sm_120 by default"},
    {"engine", "--engine", SettingType::word, "auto|gpu|sass|ptx",
     "What runs the cells; the deepest that can by default"},
    {"require-engine", "--require-engine", SettingType::optional_word, "[ENGINE]",
     "Exit 3 if a cell had to settle for less than this engine"},
    {"checkers", "--checkers", SettingType::word, "none|unoptimised|all",
     "Which PTX is checked for races and uninitialised values"},
    {"known-faults", "--known-faults", SettingType::word, "expect|report",
     "Whether recorded faults of nvcc are expected, or are findings"},
    {"jobs", "-j,--jobs", SettingType::number, "N", "Builds at a time; one a core by default"},
    {"build-timeout", "--build-timeout", SettingType::number, "SECONDS",
     "The limit for one nvcc command; 120 by default"},
    {"launch-timeout", "--launch-timeout", SettingType::number, "SECONDS",
     "The limit for one launch; 10 by default"},
    {"cache-dir", "--cache-dir", SettingType::path, "DIR",
     "The build cache; $XDG_CACHE_HOME/miscue by default"},
    {"cache-size", "--cache-size", SettingType::word, "SIZE",
     "The cache's limit, such as 500M; 10G by default"},
    {"out", "--out", SettingType::path, "DIR", "Where results go; miscue-out by default"},
    {"shard", "--shard", SettingType::word, "K/N", "Only the Kth of N parts, counted from 1"},
    {"baseline", "--baseline", SettingType::path, "FILE", "The findings that are accepted"},
    {"history", "--history", SettingType::path, "FILE", "The database of past runs"},
}};

struct GivenValue {
    std::string text;
    std::string location;  ///< `file:line:column`; empty for a flag.
};

struct GivenSettings {
    std::map<std::string, std::vector<GivenValue>> values;  ///< By key.
    std::vector<Profile> own_profiles;
    std::filesystem::path file;  ///< The miscue.toml that was read, if any.
};

}  // namespace miscue
