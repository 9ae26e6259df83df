// Opens a history, and brings it to today's schema. It keeps SQLite's rollback journal, since a
// write-ahead log needs shared memory, which machines that share a file system lack.
#pragma once

#include "runner/history/database.hpp"

namespace miscue::history {

/// Has the write lock, in a transaction that is undone unless the caller commits it.
Database open_for_writing(const std::filesystem::path& file);

/// A private copy in memory, which keeps no writer waiting. It is empty if there is no file.
Database snapshot_of(const std::filesystem::path& file);

}  // namespace miscue::history
