#pragma once

#include <chrono>
#include <filesystem>
#include <mutex>
#include <optional>
#include <string>

#include "base/support/digest.hpp"
#include "base/support/memo.hpp"
#include "base/support/text.hpp"

namespace miscue {

/// A content-addressed store of build outputs, safe for several threads and processes. An entry is
/// one file: a line of JSON (the key's text, and the digests of the headers read and of the rest),
/// then the output. A damaged entry, or one whose headers have changed, is a miss.
class Cache {
public:
    /// With no folder, it keeps nothing.
    explicit Cache(std::filesystem::path folder) : folder_(std::move(folder)) {}

    std::optional<std::string> find(const Key& key);

    /// Never throws for want of room or rights: the run goes on, and `problem` tells. Stores
    /// nothing if a header has changed since this cache was made, as the build may have read either
    /// version.
    void store(const Key& key, const std::string& output, const Words& headers);

    /// Why the first entry that could not be stored was not; empty if all were.
    std::string problem();

private:
    [[nodiscard]] std::filesystem::path path_of(const Key& key) const;
    const std::string& header_digest(const std::string& path);

    std::filesystem::path folder_;
    std::chrono::system_clock::time_point made_ = std::chrono::system_clock::now();
    Memo<std::string, std::string> header_digests_;
    std::mutex mutex_;
    std::string problem_;
};

/// The files that a make rule, as `gcc -MD` writes it, depends on.
Words prerequisites_in(std::string_view rule);

}  // namespace miscue
