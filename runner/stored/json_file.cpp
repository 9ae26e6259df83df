#include "runner/stored/json_file.hpp"

#include <algorithm>
#include <cerrno>
#include <cstring>
#include <fstream>

#include <fmt/core.h>

#include "base/support/error.hpp"
#include "base/support/files.hpp"
#include "base/support/text.hpp"
#include "reports/json_reports.hpp"

namespace miscue::stored {
namespace {

std::string place_in(const fs::path& file, std::size_t line) {
    return line == 0 ? "" : fmt::format("{}:{}", file.string(), line);
}

[[noreturn]] void throw_unreadable(const fs::path& file, int error_number) {
    throw UsageError(
        fmt::format("cannot read `{}`: {}", file.string(), std::strerror(error_number)));
}

std::ifstream open_stored(const fs::path& file) {
    std::error_code error;
    const fs::file_status status = fs::status(file, error);
    if (error) throw_unreadable(file, error.value());
    if (!fs::is_regular_file(status)) throw_damaged(file, "damaged", "it is not a plain file");
    std::ifstream stream(file, std::ios::binary);
    if (!stream) throw_unreadable(file, errno);
    return stream;
}

/// Copying and printing a value recurse, so nesting without end must not get that far.
bool nests_too_deeply(std::string_view text) {
    constexpr int deepest = 100;
    int depth = 0;
    bool in_string = false;
    for (std::size_t at = 0; at < text.size() && depth <= deepest; ++at) {
        const char c = text[at];
        if (c == '\\') ++at;
        if (c == '"') in_string = !in_string;
        if (!in_string) depth += c == '[' || c == '{' ? 1 : c == ']' || c == '}' ? -1 : 0;
    }
    return depth > deepest;
}

Json parse_without(std::string_view text, std::string_view skipped) {
    if (nests_too_deeply(text)) throw BadObject("its values are nested too deeply");
    if (skipped.empty()) return Json::parse(text);
    return Json::parse(text, [&](int depth, Json::parse_event_t event, const Json& parsed) {
        return depth != 1 || event != Json::parse_event_t::key ||
               parsed.get_ref<const std::string&>() != skipped;
    });
}

/// `line` is 0 if the text is the whole file, and `ends_file` says that nothing follows it.
void read_text(const fs::path& file, std::size_t line, std::string_view text, bool ends_file,
               const ObjectReader& reader, std::string_view skipped) {
    try {
        Json object = parse_without(text, skipped);
        const auto schema = object.find("schema");
        if (schema == object.end() || !schema->is_number_unsigned() || *schema == 0) {
            throw BadObject("this is not an object with a `schema` number");
        }
        if (schema->get<std::uint64_t>() > results_schema) {
            throw UsageError(
                fmt::format("`{}` is of a newer format: it has schema {}, and this miscue reads {}",
                            file.string(), schema->dump(), results_schema),
                "use a newer miscue", place_in(file, line));
        }
        reader(object);
    } catch (const Json::parse_error& error) {
        const bool cut = ends_file && error.byte > text.size();
        if (line == 0) line = 1 + std::ranges::count(text.substr(0, error.byte - 1), '\n');
        throw_damaged(file, cut ? "cut off" : "damaged",
                      cut ? "it ends before its JSON does" : "this is not JSON", line);
    } catch (const Json::exception&) {
        throw_damaged(file, "damaged", "a value is out of range", line);
    } catch (const BadObject& error) {
        throw_damaged(file, "damaged", error.what(), line);
    }
}

}  // namespace

void throw_damaged(const fs::path& file, std::string_view state, std::string_view detail,
                   std::size_t line) {
    throw UsageError(fmt::format("`{}` is {}: {}", file.string(), state, detail),
                     "copy it again from where it was made, or repeat the run",
                     place_in(file, line));
}

void read_object(const fs::path& file, const ObjectReader& reader) {
    std::ifstream stream = open_stored(file);
    const std::string text(std::istreambuf_iterator<char>(stream), {});
    read_text(file, 0, text, true, reader, {});
}

void read_object_lines(const fs::path& file, const ObjectReader& reader, std::string_view skipped) {
    std::ifstream stream = open_stored(file);
    std::string text;
    for (std::size_t line = 1; std::getline(stream, text); ++line) {
        if (!trim(text).empty()) read_text(file, line, text, stream.eof(), reader, skipped);
    }
    if (stream.bad()) throw_unreadable(file, errno);
}

}  // namespace miscue::stored
