#include "runner/history/database.hpp"

#include <sqlite3.h>

#include <chrono>
#include <thread>

#include <fmt/core.h>

#include "base/support/error.hpp"
#include "base/support/interrupt.hpp"

namespace miscue::history {
namespace {

/// Waits for another process's lock, for five minutes at most.
int wait_for_lock(void* /*unused*/, int attempts) {
    constexpr std::chrono::milliseconds pause(20);
    if (interrupting_signal() != 0 || attempts * pause > std::chrono::minutes(5)) return 0;
    std::this_thread::sleep_for(pause);
    return 1;
}

/// SQLite takes a null pointer for NULL.
const char* data_of(std::string_view bytes) {
    return bytes.empty() ? "" : bytes.data();
}

}  // namespace

Database::Database(std::filesystem::path file, Mode mode)
    : file_(std::move(file)), connection_(nullptr, sqlite3_close) {
    // An absolute path is never taken for a URI or for `:memory:`. Readers open for writing too,
    // where they may, since they must undo what a killed writer began.
    const std::string name =
        mode == Mode::in_memory ? ":memory:" : std::filesystem::absolute(file_).string();
    const int flags = SQLITE_OPEN_READWRITE | (mode == Mode::existing ? 0 : SQLITE_OPEN_CREATE);
    sqlite3* connection = nullptr;
    const int status = sqlite3_open_v2(name.c_str(), &connection, flags, nullptr);
    connection_.reset(connection);
    check(status);
    sqlite3_busy_handler(connection, wait_for_lock, nullptr);
}

void Database::check(int status) const {
    if (status == SQLITE_OK || status == SQLITE_ROW || status == SQLITE_DONE) return;
    const char* said = sqlite3_errcode(connection_.get()) == status
                           ? sqlite3_errmsg(connection_.get())
                           : sqlite3_errstr(status);
    // Our statements fail with a plain error only if a table or a column is not what it should be.
    if (status == SQLITE_CORRUPT || status == SQLITE_NOTADB || status == SQLITE_ERROR) {
        throw_damaged(said);
    }
    throw SetupError(fmt::format("cannot use the history `{}`: {}", file_.string(), said));
}

void Database::throw_damaged(std::string_view detail) const {
    throw UsageError(fmt::format("the history `{}` is damaged: {}", file_.string(), detail),
                     "restore it, or move it away and fill a new one with `miscue history add`");
}

void Database::execute(const char* sql) const {
    check(sqlite3_exec(connection_.get(), sql, nullptr, nullptr, nullptr));
}

std::int64_t Database::number(const char* sql) const {
    Statement statement(*this, sql);
    return statement.step() ? statement.number(0) : 0;
}

void Database::copy_from(const Database& source) const {
    sqlite3_backup* backup =
        sqlite3_backup_init(connection_.get(), "main", source.connection_.get(), "main");
    if (backup == nullptr) check(sqlite3_errcode(connection_.get()));
    const int status = sqlite3_backup_step(backup, -1);
    sqlite3_backup_finish(backup);
    check(status);
}

Statement::Statement(const Database& database, const char* sql)
    : database_(database), statement_(nullptr, sqlite3_finalize) {
    sqlite3_stmt* statement = nullptr;
    database_.check(sqlite3_prepare_v2(database_.connection_.get(), sql, -1, &statement, nullptr));
    statement_.reset(statement);
}

bool Statement::step() {
    const int status = sqlite3_step(statement_.get());
    database_.check(status);
    return status == SQLITE_ROW;
}

std::int64_t Statement::insert() {
    step();
    return sqlite3_last_insert_rowid(database_.connection_.get());
}

std::int64_t Statement::number(int column) const {
    return sqlite3_column_int64(statement_.get(), column);
}

std::string Statement::bytes(int column) const {
    const auto* data = static_cast<const char*>(sqlite3_column_blob(statement_.get(), column));
    if (data == nullptr) return {};
    return {data, static_cast<std::size_t>(sqlite3_column_bytes(statement_.get(), column))};
}

void Statement::reset() {
    sqlite3_reset(statement_.get());
}

void Statement::bind(int index, std::int64_t number) {
    database_.check(sqlite3_bind_int64(statement_.get(), index, number));
}

void Statement::bind(int index, std::string_view text) {
    database_.check(sqlite3_bind_text64(statement_.get(), index, data_of(text), text.size(),
                                        SQLITE_TRANSIENT, SQLITE_UTF8));
}

void Statement::bind(int index, Blob blob) {
    database_.check(sqlite3_bind_blob64(statement_.get(), index, data_of(blob.bytes),
                                        blob.bytes.size(), SQLITE_TRANSIENT));
}

}  // namespace miscue::history
