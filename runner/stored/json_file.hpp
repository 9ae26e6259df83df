// Reads the JSON files of a run. Every error is a `UsageError` that names the file and the line.
#pragma once

#include <filesystem>
#include <functional>
#include <stdexcept>
#include <string_view>

#include <nlohmann/json.hpp>

namespace miscue::stored {

using Json = nlohmann::ordered_json;

/// What is wrong with an object. The functions here add where it is.
struct BadObject : std::runtime_error {
    using std::runtime_error::runtime_error;
};

using ObjectReader = std::function<void(Json& object)>;

/// A file that is one object.
void read_object(const std::filesystem::path& file, const ObjectReader& reader);

/// A file with an object on each line. The top-level member `skipped` is checked, but not kept.
void read_object_lines(const std::filesystem::path& file, const ObjectReader& reader,
                       std::string_view skipped = {});

[[noreturn]] void throw_damaged(const std::filesystem::path& file, std::string_view state,
                                std::string_view detail, std::size_t line = 0);

}  // namespace miscue::stored
