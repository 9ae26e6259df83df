// A thin layer over SQLite. Values reach it only as bound parameters.
#pragma once

#include <cstdint>
#include <filesystem>
#include <memory>
#include <string>
#include <string_view>

struct sqlite3;
struct sqlite3_stmt;

namespace miscue::history {

struct Blob {
    std::string_view bytes;
};

/// Throws `UsageError` if the file is damaged, and `SetupError` for trouble with the machine.
class Database {
public:
    enum class Mode { existing, create, in_memory };

    /// With `in_memory`, the file only gives its name to messages.
    Database(std::filesystem::path file, Mode mode);

    /// Statements that take no values.
    void execute(const char* sql) const;

    /// The first column of the first row.
    [[nodiscard]] std::int64_t number(const char* sql) const;

    /// Replaces the contents of this one.
    void copy_from(const Database& source) const;

    [[noreturn]] void throw_damaged(std::string_view detail) const;
    [[nodiscard]] const std::filesystem::path& file() const { return file_; }

private:
    friend class Statement;

    void check(int status) const;

    std::filesystem::path file_;
    std::unique_ptr<sqlite3, int (*)(sqlite3*)> connection_;
};

class Statement {
public:
    Statement(const Database& database, const char* sql);

    /// Starts it anew with these parameters.
    template <typename... Values>
    Statement& with(const Values&... values) {
        reset();
        int index = 0;
        (bind(++index, values), ...);
        return *this;
    }

    /// Runs it as far as the next row; false if there is none.
    bool step();

    /// Runs an `INSERT`, and gives the id of the new row.
    std::int64_t insert();

    [[nodiscard]] std::int64_t number(int column) const;
    /// Text or a blob.
    [[nodiscard]] std::string bytes(int column) const;

private:
    void reset();
    void bind(int index, std::int64_t number);
    void bind(int index, std::string_view text);
    void bind(int index, Blob blob);

    const Database& database_;
    std::unique_ptr<sqlite3_stmt, int (*)(sqlite3_stmt*)> statement_;
};

}  // namespace miscue::history
