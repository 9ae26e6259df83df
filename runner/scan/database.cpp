#include "runner/scan/database.hpp"

#include <algorithm>

#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include "base/support/encoding.hpp"
#include "base/support/error.hpp"
#include "base/support/files.hpp"
#include "runner/program/flags.hpp"
#include "runner/program/shell_words.hpp"

namespace miscue {
namespace {

using nlohmann::json;

constexpr const char* how_to_get_a_database =
    "CMake writes `compile_commands.json` if given `-DCMAKE_EXPORT_COMPILE_COMMANDS=ON`";

json parse_database(const fs::path& database) {
    const std::string shown = printable(database.native());
    const std::optional<std::string> text = try_read_file(database);
    if (!text) throw UsageError(fmt::format("cannot read `{}`", shown));
    require_utf8(*text, database);
    try {
        return json::parse(*text);
    } catch (const json::parse_error& error) {
        const std::string_view read = std::string_view(*text).substr(0, error.byte);
        const bool ends_early = error.byte > text->size();
        throw UsageError(
            fmt::format("`{}` is {}", shown, ends_early ? "empty or cut off" : "not valid JSON"),
            how_to_get_a_database, fmt::format("{}:{}", shown, std::ranges::count(read, '\n') + 1));
    } catch (const json::out_of_range&) {
        throw UsageError(fmt::format("`{}` holds a number that is too large", shown));
    }
}

class EntryReader {
public:
    EntryReader(const json& entry, std::size_t number, const fs::path& database)
        : entry_(entry), number_(number), database_(database) {}

    [[nodiscard]] DatabaseEntry read() const {
        if (!entry_.is_object()) refuse("is not an object");
        const fs::path folder = absolute_path(field("directory"), database_.parent_path());
        DatabaseEntry entry{folder, absolute_path(field("file"), folder), words()};
        if (entry.words.empty()) refuse("has an empty command");
        return entry;
    }

private:
    [[noreturn]] void refuse(std::string_view what) const {
        throw UsageError(
            fmt::format("entry {} of `{}` {}", number_, printable(database_.native()), what),
            "an entry has `directory`, `file`, and either `command` or `arguments`");
    }

    [[nodiscard]] std::string text_of(const json& value, std::string_view name) const {
        if (!value.is_string() ||
            value.get_ref<const std::string&>().find('\0') != std::string::npos) {
            refuse(fmt::format("has something other than text in `{}`", name));
        }
        return value;
    }

    [[nodiscard]] std::string field(const char* name) const {
        if (!entry_.contains(name)) refuse(fmt::format("has no `{}`", name));
        return text_of(entry_[name], name);
    }

    [[nodiscard]] Words words() const {
        if (!entry_.contains("arguments")) return shell_words(field("command"));
        if (!entry_["arguments"].is_array()) refuse("has `arguments` that are not a list");
        Words words;
        for (const json& word : entry_["arguments"]) words.push_back(text_of(word, "arguments"));
        std::erase(words, "");
        return words;
    }

    const json& entry_;
    std::size_t number_;
    const fs::path& database_;
};

}  // namespace

fs::path find_database(const fs::path& project) {
    std::error_code error;
    const fs::path named =
        fs::is_directory(project, error) ? project / "compile_commands.json" : project;
    if (!fs::is_regular_file(named, error)) {
        throw UsageError(fmt::format("there is no file `{}`", printable(named.native())),
                         how_to_get_a_database);
    }
    return absolute_path(named, fs::current_path());
}

std::vector<DatabaseEntry> read_database(const fs::path& database) {
    const json all = parse_database(database);
    if (!all.is_array()) {
        throw UsageError(
            fmt::format("`{}` is not a list of compile commands", printable(database.native())),
            how_to_get_a_database);
    }
    // Editors are often given a link to it.
    const fs::path real = fs::weakly_canonical(database);
    std::vector<DatabaseEntry> entries;
    for (const json& entry : all) {
        entries.push_back(EntryReader(entry, entries.size() + 1, real).read());
    }
    return entries;
}

}  // namespace miscue
