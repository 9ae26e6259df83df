#include "runner/stored/repro_copier.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "base/support/error.hpp"
#include "base/support/files.hpp"

namespace miscue::stored {
namespace {

fs::path without_last_slash(const fs::path& path) {
    return path.has_filename() ? path : path.parent_path();
}

bool starts_with_path(const fs::path& path, const fs::path& start) {
    return std::mismatch(start.begin(), start.end(), path.begin(), path.end()).first == start.end();
}

fs::path resolved(const fs::path& path) {
    std::error_code error;
    const fs::path real = fs::weakly_canonical(fs::absolute(path), error);
    return without_last_slash(error ? fs::absolute(path).lexically_normal() : real);
}

}  // namespace

bool lies_in(const fs::path& path, const fs::path& folder) {
    return starts_with_path(resolved(path), resolved(folder));
}

ReproCopier::ReproCopier(fs::path out, const std::vector<fs::path>& inputs)
    : out_(std::move(out)), inputs_(inputs), taken_{"results.jsonl", "findings.jsonl",
                                                    "run.json",      "junit.xml",
                                                    "report.html",   "summary.md"} {}

bool ReproCopier::is_free(const fs::path& place) const {
    const auto overlaps = [&](const fs::path& other) {
        return starts_with_path(place, other) || starts_with_path(other, place);
    };
    const auto touches = [&](const fs::path& input) {
        return lies_in(input, out_ / place) || lies_in(out_ / place, input);
    };
    return std::ranges::none_of(taken_, overlaps) && std::ranges::none_of(inputs_, touches);
}

bool ReproCopier::holds_the_same(const fs::path& place, const fs::path& file) const {
    if (std::ranges::count(taken_, place) == 0) return false;
    const auto contents = try_read_file(file);
    return contents && contents == try_read_file(out_ / place);
}

std::string ReproCopier::copy(const fs::path& shard, unsigned shard_index,
                              const std::string& repro) {
    const fs::path path = without_last_slash(fs::path(repro).lexically_normal());
    std::error_code error;
    if (!fs::exists(shard / path, error) || !lies_in(shard / path, shard)) return {};
    // A file in a folder of its own, such as `repro/NAME/reduced.cu`, comes with its neighbours.
    const bool with_folder =
        !fs::is_directory(shard / path, error) && path.parent_path().has_parent_path();
    const fs::path unit = with_folder ? path.parent_path() : path;

    const auto [entry, is_new] = places_.try_emplace(shard / unit, unit);
    fs::path& place = entry->second;
    if (is_new && !holds_the_same(place, shard / unit)) {
        for (unsigned attempt = 1; !is_free(place); ++attempt) {
            const std::string suffix = attempt == 1 ? "" : fmt::format("-{}", attempt);
            place = fmt::format("from-shard-{}{}", shard_index, suffix) / unit;
        }
        taken_.push_back(place);
        create_folders((out_ / place).parent_path());
        fs::remove_all(out_ / place, error);  // Left by an earlier merge.
        fs::copy(shard / unit, out_ / place,
                 fs::copy_options::recursive | fs::copy_options::copy_symlinks, error);
        if (error) {
            throw_system_error(
                fmt::format("copy `{}` to `{}`", (shard / unit).string(), (out_ / place).string()),
                error.value());
        }
    }
    return with_folder ? place / path.filename() : place;
}

}  // namespace miscue::stored
