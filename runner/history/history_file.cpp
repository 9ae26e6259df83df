#include "runner/history/history_file.hpp"

#include <array>
#include <cerrno>
#include <fstream>

#include <fmt/core.h>

#include "base/support/error.hpp"
#include "base/support/files.hpp"

namespace miscue::history {
namespace {

constexpr std::string_view application_id = "msqH";

/// Step N takes a history from schema N to N + 1. A released step never changes: add another.
///
/// A run has a row of `sightings` for each column and outcome, with the set of cases that had it.
/// From night to night nearly all the sets stay the same, and are stored once.
constexpr std::array schema_steps{R"(
    CREATE TABLE runs (
        id INTEGER PRIMARY KEY, identity TEXT NOT NULL UNIQUE, kind TEXT NOT NULL,
        started TEXT NOT NULL, suite TEXT NOT NULL, toolkits TEXT NOT NULL, whole INTEGER NOT NULL,
        passed INTEGER NOT NULL, known INTEGER NOT NULL, failed INTEGER NOT NULL,
        untested INTEGER NOT NULL, findings INTEGER NOT NULL);
    CREATE TABLE cases (id INTEGER PRIMARY KEY, name TEXT NOT NULL UNIQUE);
    CREATE TABLE columns (
        id INTEGER PRIMARY KEY, toolkit TEXT NOT NULL, profile TEXT NOT NULL, arch TEXT NOT NULL,
        UNIQUE (toolkit, profile, arch));
    CREATE TABLE outcomes (
        id INTEGER PRIMARY KEY, verdict TEXT NOT NULL, engine TEXT NOT NULL,
        signature TEXT NOT NULL, UNIQUE (verdict, engine, signature));
    CREATE TABLE case_sets (id INTEGER PRIMARY KEY, ranges BLOB NOT NULL UNIQUE);
    CREATE TABLE sightings (
        run INTEGER NOT NULL REFERENCES runs, place INTEGER NOT NULL REFERENCES columns,
        outcome INTEGER NOT NULL REFERENCES outcomes, cases INTEGER NOT NULL REFERENCES case_sets,
        PRIMARY KEY (run, place, outcome)) WITHOUT ROWID;
    PRAGMA application_id = 0x6d737148;
    PRAGMA user_version = 1;
)"};

void refuse_newer(const fs::path& file, std::int64_t schema) {
    if (schema <= std::ssize(schema_steps)) return;
    throw UsageError(
        fmt::format(
            "the history `{}` is of a newer format: it has schema {}, and this miscue reads {}",
            file.string(), schema, schema_steps.size()),
        "use a newer miscue, or name another file with `--history`");
}

/// From the bytes of the header, because SQLite may write to a file just by opening it.
void refuse_foreign(const fs::path& file) {
    constexpr std::string_view magic("SQLite format 3\0", 16);
    constexpr std::size_t schema_offset = 60;
    constexpr std::size_t application_offset = 68;
    std::error_code error;
    if (!fs::exists(file, error)) return;
    std::string header(100, '\0');
    if (fs::is_regular_file(file, error)) {
        std::ifstream stream(file, std::ios::binary);
        if (!stream) throw_system_error(fmt::format("read `{}`", file.string()), errno);
        if (stream.read(header.data(), std::ssize(header)).gcount() == 0) return;
    }
    if (!header.starts_with(magic) || header.compare(application_offset, 4, application_id) != 0) {
        throw UsageError(
            fmt::format("`{}` is not a history of miscue, or is damaged", file.string()),
            "name another file with `--history`");
    }
    std::int64_t schema = 0;
    for (const unsigned char byte : header.substr(schema_offset, 4)) schema = schema << 8 | byte;
    refuse_newer(file, schema);
}

/// The caller has begun a transaction, so that no writer is half way.
void require_sound(const Database& database) {
    const std::int64_t schema = database.number("PRAGMA user_version");
    refuse_newer(database.file(), schema);
    if (schema < 0) database.throw_damaged("its schema number is negative");
    const std::int64_t bytes =
        database.number("PRAGMA page_count") * database.number("PRAGMA page_size");
    const auto size = static_cast<std::int64_t>(fs::file_size(database.file()));
    if (size > 0 && size < bytes) database.throw_damaged("it is cut off");
    Statement check(database, "PRAGMA integrity_check(1)");
    if (!check.step() || check.bytes(0) != "ok")
        database.throw_damaged("its pages are inconsistent");
}

/// Whether there was anything to do.
bool migrate(const Database& database) {
    const auto schema = static_cast<std::size_t>(database.number("PRAGMA user_version"));
    for (std::size_t step = schema; step < schema_steps.size(); ++step) {
        database.execute(schema_steps[step]);
    }
    return schema < schema_steps.size();
}

}  // namespace

Database open_for_writing(const fs::path& file) {
    refuse_foreign(file);
    create_folders(fs::absolute(file).parent_path());
    Database database(file, Database::Mode::create);
    while (true) {
        database.execute("BEGIN IMMEDIATE");
        require_sound(database);
        if (!migrate(database)) return database;
        // On its own, so that the header is the first thing that others find in a new file.
        database.execute("COMMIT");
    }
}

Database snapshot_of(const fs::path& file) {
    refuse_foreign(file);
    Database copy(file, Database::Mode::in_memory);
    if (fs::exists(file)) {
        const Database stored(file, Database::Mode::existing);
        stored.execute("BEGIN");
        require_sound(stored);
        copy.copy_from(stored);
    }
    migrate(copy);
    return copy;
}

}  // namespace miscue::history
