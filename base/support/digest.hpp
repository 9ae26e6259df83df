// Content digests: XXH3-128, as 32 hex digits. They are not cryptographic.
#pragma once

#include <filesystem>
#include <string>
#include <string_view>

namespace miscue {

std::string digest_of(std::string_view contents);

/// Empty if the file cannot be read.
std::string digest_of_file(const std::filesystem::path& path);

/// A cache key. Its parts are labelled and delimited, so no two lists of parts give one text.
class Key {
public:
    /// `kind` names what is cached and the version of its format, such as `build/1`.
    explicit Key(std::string_view kind) : text_(std::string(kind) + "\n") {}

    Key& add(std::string_view label, std::string_view value);

    /// What is hashed, kept readable so that a miss can be explained.
    [[nodiscard]] const std::string& text() const { return text_; }
    [[nodiscard]] std::string digest() const { return digest_of(text_); }

private:
    std::string text_;
};

}  // namespace miscue
