#include "runner/config/settings.hpp"

#include <algorithm>
#include <charconv>
#include <cmath>

#include <fmt/core.h>

#include "base/support/error.hpp"
#include "base/support/process.hpp"
#include "base/support/suggest.hpp"
#include "runner/matrix/toolkit_search.hpp"

namespace miscue {
namespace {

std::vector<GivenValue> all_values(const GivenSettings& given, const std::string& key) {
    const auto found = given.values.find(key);
    return found != given.values.end() ? found->second : std::vector<GivenValue>{};
}

Words all_words(const GivenSettings& given, const std::string& key) {
    Words words;
    for (const GivenValue& value : all_values(given, key)) add_once(words, value.text);
    return words;
}

GivenValue last_value(const GivenSettings& given, const std::string& key, std::string fallback) {
    const std::vector<GivenValue> values = all_values(given, key);
    return values.empty() ? GivenValue{std::move(fallback)} : values.back();
}

/// The index of the value among `choices`.
std::size_t choice_of(const GivenValue& value, std::string_view what, const Words& choices) {
    const auto found = std::ranges::find(choices, value.text);
    if (found == choices.end()) throw unknown_name(what, value.text, choices, value.location);
    return static_cast<std::size_t>(found - choices.begin());
}

double number_of(const GivenSettings& given, const std::string& key, unsigned fallback,
                 bool whole) {
    const double most = whole ? 4096 : 86400;
    const GivenValue value = last_value(given, key, std::to_string(fallback));
    const char* end = value.text.data() + value.text.size();
    double number = 0;
    if (std::from_chars(value.text.data(), end, number).ptr != end ||
        !(number > 0 && number <= most) || (whole && number != std::floor(number))) {
        throw UsageError(fmt::format("`{}` must be a {}number above 0 and at most {}, not `{}`",
                                     key, whole ? "whole " : "", most, value.text),
                         "", value.location);
    }
    return number;
}

std::filesystem::path folder_of(const GivenSettings& given, const std::string& key,
                                const std::string& fallback) {
    const GivenValue value = last_value(given, key, fallback);
    std::error_code ignored;
    const auto status = std::filesystem::status(value.text, ignored);
    if (value.text.empty() || (exists(status) && !is_directory(status))) {
        throw UsageError(fmt::format("`{}` must be a folder, and `{}` is not", key, value.text), "",
                         value.location);
    }
    return value.text;
}

/// Such as `500M` or `1.5 GiB`. The units are powers of 1024.
std::uint64_t bytes_of(const GivenSettings& given, const std::string& key, std::string fallback) {
    constexpr std::string_view prefixes = "kmgt";
    constexpr double most = 0x1p60;
    const GivenValue value = last_value(given, key, std::move(fallback));
    const char* end = value.text.data() + value.text.size();
    double number = -1;
    const std::string unit =
        lower_case(trim({std::from_chars(value.text.data(), end, number).ptr, end}));
    const std::size_t power = unit.empty() ? prefixes.npos : prefixes.find(unit.front());
    if (power != prefixes.npos &&
        (unit.size() == 1 || unit.substr(1) == "b" || unit.substr(1) == "ib")) {
        number = std::ldexp(number, 10 * static_cast<int>(power + 1));
        if (number >= 0 && number <= most) return static_cast<std::uint64_t>(number);
    }
    if (number == 0 && unit.empty()) return 0;
    throw UsageError(fmt::format("`{}` must be a size with its unit, not `{}`", key, value.text),
                     "write it as `500M` or `10G`", value.location);
}

Shard shard_of(const GivenValue& value) {
    constexpr unsigned most_shards = 100000;
    const char* end = value.text.data() + value.text.size();
    Shard shard{0, 0};
    const char* slash = std::from_chars(value.text.data(), end, shard.index).ptr;
    if (slash == end || *slash != '/' || std::from_chars(slash + 1, end, shard.count).ptr != end ||
        shard.index < 1 || shard.index > shard.count || shard.count > most_shards) {
        throw UsageError(fmt::format("`shard` must be K/N with 1 <= K <= N <= {}, not `{}`",
                                     most_shards, value.text),
                         "shards count from 1, as in `--shard 1/4`", value.location);
    }
    return shard;
}

std::optional<EngineKind> engine_of(const GivenValue& value) {
    switch (choice_of(value, "engine", {"auto", "gpu", "ptx", "sass"})) {
        case 0: return std::nullopt;
        case 1: return EngineKind::gpu;
        case 2: return EngineKind::ptx;
        default: return EngineKind::sass;
    }
}

void choose_profiles(const GivenSettings& given, Settings& settings) {
    std::vector<Profile>& known = settings.known_profiles = shipped_profiles();
    known.insert(known.end(), given.own_profiles.begin(), given.own_profiles.end());
    Words names;
    for (const Profile& profile : known) names.push_back(profile.name);

    for (const GivenValue& value : all_values(given, "profiles")) {
        if (std::ranges::count(settings.profiles, value.text, &Profile::name) > 0) continue;
        settings.profiles.push_back(known[choice_of(value, "profile", names)]);
    }
    settings.profiles_named = !settings.profiles.empty();
    if (settings.profiles_named) return;
    std::ranges::copy_if(known, std::back_inserter(settings.profiles), [&](const Profile& profile) {
        return profile.quick || settings.suite == "full";
    });
}

/// Paths on the command line replace the file's filters, as a flag would.
Words filters_of(const GivenSettings& given) {
    const bool from_file = !last_value(given, "filters", "").location.empty();
    return from_file && given.values.contains("paths") ? Words() : all_words(given, "filters");
}

Words repeated_flags_of(const GivenSettings& given) {
    Words flags;
    if (!given.file.empty()) flags = {"--config", std::filesystem::absolute(given.file)};
    for (const std::string key : {"checkers", "known-faults", "build-timeout", "launch-timeout"}) {
        if (!given.values.contains(key)) continue;
        flags.insert(flags.end(), {"--" + key, last_value(given, key, "").text});
    }
    return flags;
}

}  // namespace

Settings resolve_settings(const GivenSettings& given) {
    const GivenValue suite = last_value(given, "suite", "quick");
    choice_of(suite, "suite", {"quick", "full"});
    Settings settings{.suite = suite.text,
                      .suite_named = given.values.contains("suite"),
                      .paths = all_words(given, "paths"),
                      .filters = filters_of(given),
                      .toolkits = all_words(given, "toolkits"),
                      .archs = all_values(given, "archs"),
                      .engine = engine_of(last_value(given, "engine", "auto")),
                      .out = folder_of(given, "out", "miscue-out"),
                      .shard = shard_of(last_value(given, "shard", "1/1")),
                      .baseline = last_value(given, "baseline", "").text,
                      .history = last_value(given, "history", "").text,
                      .repeated_flags = repeated_flags_of(given)};
    const GivenValue only = last_value(given, "only", "all");
    choice_of(only, "kind of case", {"all", "kernels", "programs"});
    settings.only = only.text;
    choose_profiles(given, settings);
    settings.expects_known_faults = choice_of(last_value(given, "known-faults", "expect"),
                                              "known-faults value", {"expect", "report"}) == 0;
    if (const GivenValue required = last_value(given, "require-engine", "none");
        required.text != "none") {
        settings.required_engine =
            engine_of(required).value_or(settings.engine.value_or(EngineKind::gpu));
    }
    settings.run = {.jobs = static_cast<unsigned>(number_of(given, "jobs", usable_cores(), true)),
                    .cache_folder = folder_of(given, "cache-dir", user_cache_folder()),
                    .build_time_limit = Seconds(number_of(given, "build-timeout", 120, false)),
                    .launch_time_limit = Seconds(number_of(given, "launch-timeout", 10, false)),
                    .checkers = static_cast<Checkers>(
                        choice_of(last_value(given, "checkers", "unoptimised"), "checkers value",
                                  {"none", "unoptimised", "all"}))};
    settings.cache_bytes = bytes_of(given, "cache-size", "10G");
    return settings;
}

}  // namespace miscue
