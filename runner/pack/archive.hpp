// The file that holds a pack: blobs, each stored once and found by its digest.
//
//   `miscue-pack 1\n`, blocks, the table, and `<table's size> <table's digest>\n` in fixed width
//
// A block is a zstd frame of blobs. It is large, so that builds which differ little cost little.
// The table is a frame too, of text lines: `block SIZE DIGEST`, then `blob SIZE DIGEST` for each
// blob of that block, and at the end `root 0 DIGEST`.
#pragma once

#include <cstdint>
#include <map>
#include <mutex>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "base/support/error.hpp"
#include "base/support/files.hpp"
#include "base/support/memo.hpp"

namespace miscue {

bool starts_like_pack(const fs::path& path);

UsageError damaged_pack(const fs::path& path, std::string_view how);

/// Nothing appears at the path until `finish`. Thread-safe. Throws `SetupError` if it cannot write.
class ArchiveWriter {
public:
    /// Throws `UsageError` if something is at the path that a pack should not replace.
    explicit ArchiveWriter(fs::path path);
    ArchiveWriter(const ArchiveWriter&) = delete;
    ArchiveWriter& operator=(const ArchiveWriter&) = delete;
    ~ArchiveWriter();

    /// Gives the blob's digest.
    std::string add(std::string_view blob);

    /// `root` is the blob that says what the others are.
    void finish(std::string_view root);

private:
    struct Block {
        std::string bytes;
        std::string lines;
    };

    void write_block(const Block& block);

    fs::path path_;
    fs::path partial_;
    Descriptor file_;
    std::mutex mutex_;
    std::set<std::string> digests_;
    Block open_block_;
    std::string table_;
};

/// Only reads the file. Thread-safe.
class Archive {
public:
    /// Checks every digest. Throws `UsageError`, naming the file, if it is no pack, or is damaged,
    /// cut off or of a newer format.
    explicit Archive(fs::path path);

    [[nodiscard]] const fs::path& path() const { return path_; }
    std::string root() { return read(root_); }

    /// The blob's block is unpacked into a temporary folder when it is first needed.
    std::string read(const std::string& digest);

private:
    struct Extent {
        std::size_t block = 0;
        std::uint64_t offset = 0;
        std::uint64_t size = 0;
    };

    std::uint64_t check_first_line();
    void read_table(std::uint64_t start, std::uint64_t end);
    const fs::path& unpacked(std::size_t block);

    fs::path path_;
    Descriptor file_;
    std::vector<Extent> blocks_;
    std::map<std::string, Extent> blobs_;
    std::string root_;
    TempFolder folder_;
    Memo<std::size_t, fs::path> unpacked_;
};

}  // namespace miscue
