// Reads and extends the baseline's TOML.
#include <algorithm>
#include <set>

#include <fmt/core.h>
#include <toml++/toml.h>

#include "base/results/observation.hpp"
#include "base/support/encoding.hpp"
#include "base/support/error.hpp"
#include "base/support/files.hpp"
#include "base/support/suggest.hpp"
#include "runner/upgrade/baseline.hpp"

namespace miscue {
namespace {

constexpr int baseline_schema = 1;

class BaselineReader {
public:
    explicit BaselineReader(fs::path file) : file_(std::move(file)) {}

    [[nodiscard]] Baseline read(const std::string& text) const {
        const toml::table root = parse(text);
        // A file of nothing but comments is a baseline that has not been started.
        if (!root.empty()) check_schema(root);
        refuse_unknown_keys(root, {"schema", "finding", "gap"});
        return {entries(root, "finding"), entries(root, "gap")};
    }

private:
    [[nodiscard]] std::string place(const toml::source_region& source) const {
        return fmt::format("{}:{}:{}", file_.string(), source.begin.line, source.begin.column);
    }

    [[noreturn]] void refuse(const toml::node& node, const std::string& message,
                             const std::string& help = {}) const {
        throw UsageError(message, help, place(node.source()));
    }

    [[nodiscard]] toml::table parse(const std::string& text) const {
        require_utf8(text, file_);
        try {
            return toml::parse(text);
        } catch (const toml::parse_error& error) {
            throw UsageError(fmt::format("the baseline is not TOML: {}", error.description()), "",
                             place(error.source()));
        }
    }

    void check_schema(const toml::table& root) const {
        const toml::node* schema = root.get("schema");
        if (schema == nullptr) {
            throw UsageError("the baseline has no `schema`", "start it with `schema = 1`", file_);
        }
        const std::int64_t number = schema->value_exact<std::int64_t>().value_or(0);
        if (number < 1) refuse(*schema, "`schema` must be a whole number from 1");
        if (number > baseline_schema) {
            refuse(*schema,
                   fmt::format("the baseline is of a newer format: it has schema {}, and this "
                               "miscue reads {}",
                               number, baseline_schema),
                   "use a newer miscue");
        }
    }

    void refuse_unknown_keys(const toml::table& table, const Words& keys) const {
        for (const auto& [key, node] : table) {
            if (std::ranges::count(keys, key.str()) > 0) continue;
            throw unknown_name("baseline key", key.str(), keys, place(key.source()));
        }
    }

    [[nodiscard]] const toml::node& required(const toml::table& table, const char* key) const {
        const toml::node* node = table.get(key);
        if (node == nullptr) refuse(table, fmt::format("the entry has no `{}`", key));
        return *node;
    }

    [[nodiscard]] std::string text_of(const toml::node& node, const char* key) const {
        if (!node.is_string()) {
            refuse(node, fmt::format("`{}` takes text", key), R"(put it in quotes, as in "12.9")");
        }
        const std::string& text = node.as_string()->get();
        if (trim(text).empty()) refuse(node, fmt::format("`{}` is empty", key));
        return text;
    }

    [[nodiscard]] std::string required_text(const toml::table& table, const char* key) const {
        return text_of(required(table, key), key);
    }

    /// One string stands for a list of one.
    [[nodiscard]] Words words(const toml::table& table, const char* key) const {
        const toml::node* node = table.get(key);
        if (node == nullptr) return {};
        if (!node->is_array()) return {text_of(*node, key)};
        Words all;
        for (const toml::node& element : *node->as_array()) all.push_back(text_of(element, key));
        if (all.empty()) refuse(*node, fmt::format("`{}` is empty", key));
        return all;
    }

    /// One that is spelt as in `90` or `SM90` would quietly match nothing.
    [[nodiscard]] Words archs(const toml::table& table) const {
        Words all = words(table, "archs");
        for (const std::string& arch : all) {
            const std::size_t number = arch.find_first_not_of("smSM_- ");
            if (arch.find_first_of("0123456789") != number || number == std::string::npos) continue;
            const std::string meant =
                fmt::format("sm_{}", without(lower_case(arch.substr(number)), "."));
            if (arch != meant)
                throw unknown_name("arch", arch, {meant}, place(table.get("archs")->source()));
        }
        return all;
    }

    [[nodiscard]] std::vector<VersionRange> ranges(const toml::table& table) const {
        const toml::node& node = required(table, "toolkits");
        std::vector<VersionRange> all;
        for (const std::string& text : words(table, "toolkits")) {
            const auto range = VersionRange::parse(trim(text));
            if (!range) {
                refuse(node, fmt::format("`{}` is not a version or a range of versions", text),
                       "write `12.9`, `12.9.86`, `12.0-12.6` or `12.6+`");
            }
            all.push_back(*range);
        }
        return all;
    }

    [[nodiscard]] Witness witness(const toml::node& node) const {
        if (!node.is_table()) refuse(node, "`seen` must be a table");
        const toml::table& table = *node.as_table();
        refuse_unknown_keys(table, {"case", "profile", "arch", "engine"});
        const std::string engine = required_text(table, "engine");
        Words engines;
        for (const auto kind :
             {EngineKind::none, EngineKind::ptx, EngineKind::sass, EngineKind::gpu}) {
            if (engine == engines.emplace_back(name_of(kind))) {
                return {required_text(table, "case"), required_text(table, "profile"),
                        required_text(table, "arch"), kind};
            }
        }
        throw unknown_name("engine", engine, engines, place(node.source()));
    }

    [[nodiscard]] BaselineEntry entry(const toml::table& table, bool is_finding) const {
        Words keys{"toolkits", "cases", "profiles", "archs", "reason"};
        if (is_finding) keys.insert(keys.end(), {"signature", "seen"});
        refuse_unknown_keys(table, keys);
        BaselineEntry entry;
        if (is_finding) entry.signature = required_text(table, "signature");
        entry.toolkits = ranges(table);
        entry.cases = words(table, "cases");
        entry.profiles = words(table, "profiles");
        entry.archs = archs(table);
        if (const toml::node* seen = table.get("seen")) entry.seen = witness(*seen);
        entry.reason = trim(required_text(table, "reason"));
        entry.location = fmt::format("{}:{}", file_.string(), table.source().begin.line);
        return entry;
    }

    [[nodiscard]] std::vector<BaselineEntry> entries(const toml::table& root,
                                                     std::string_view key) const {
        const toml::node* list = root.get(key);
        if (list == nullptr) return {};
        const std::string message = fmt::format("`{}` must be an array of tables", key);
        const std::string help = fmt::format("start each entry with `[[{}]]`", key);
        if (!list->is_array()) refuse(*list, message, help);
        std::vector<BaselineEntry> all;
        for (const toml::node& node : *list->as_array()) {
            if (!node.is_table()) refuse(node, message, help);
            all.push_back(entry(*node.as_table(), key == "finding"));
        }
        return all;
    }

    fs::path file_;
};

std::string baseline_text(const fs::path& file) {
    try {
        return read_file(file);
    } catch (const SetupError& error) {
        throw UsageError(error.what(), "`miscue compare --accept REASON` starts a baseline");
    }
}

std::string toml_string(std::string_view text) {
    std::string quoted = "\"";
    for (const char c : text) {
        if (c == '"' || c == '\\') quoted += '\\';
        const bool is_control = static_cast<unsigned char>(c) < 0x20 || c == 0x7f;
        quoted += is_control ? fmt::format("\\u{:04x}", static_cast<int>(c)) : std::string(1, c);
    }
    return quoted + "\"";
}

std::string toml_array(const std::set<std::string>& texts) {
    Words quoted;
    for (const std::string& text : texts) quoted.push_back(toml_string(text));
    return quoted.size() <= 2 ? fmt::format("[{}]", join(quoted, ", "))
                              : fmt::format("[\n    {},\n]", join(quoted, ",\n    "));
}

std::string entry_text(const Finding& finding, const std::string& reason) {
    constexpr std::size_t most_named_cases = 50;
    std::set<std::string> toolkits;
    std::set<std::string> cases;
    for (const Result* cell : finding.cells) {
        toolkits.emplace(version_in(cell->toolkit));
        cases.insert(cell->case_name);
    }
    const Result& seen = *finding.example;
    std::string text = fmt::format("\n[[finding]]\nsignature = {}\ntoolkits = {}\n",
                                   toml_string(finding.signature), toml_array(toolkits));
    // Crashes with different causes may share a signature, so one in another file stays new.
    const bool names_its_case = names_case(finding.signature, seen.case_name) && cases.size() == 1;
    if (!names_its_case && cases.size() <= most_named_cases) {
        text += fmt::format("cases = {}\n", toml_array(cases));
    }
    return text +
           fmt::format(
               "reason = {}\nseen = {{ case = {}, profile = {}, arch = {}, engine = \"{}\" }}\n",
               toml_string(printable(reason)), toml_string(seen.case_name),
               toml_string(seen.profile), toml_string(seen.arch), name_of(seen.engine));
}

/// Keeps the file's permissions, and a link to it.
void replace_baseline(const fs::path& file, const std::string& text) {
    if (!fs::exists(file)) {
        create_folders(fs::absolute(file).parent_path());
        write_file_atomically(file, text);
        return;
    }
    const fs::perms permissions = fs::status(file).permissions();
    write_file_atomically(fs::canonical(file), text);
    fs::permissions(file, permissions);
}

}  // namespace

Baseline Baseline::read(const fs::path& file) {
    return file.empty() ? Baseline() : BaselineReader(file).read(baseline_text(file));
}

std::size_t accept_findings(const fs::path& file, const Comparison& comparison,
                            const std::string& reason) {
    const bool exists = fs::exists(file);
    std::string text = exists ? baseline_text(file) : "";
    const BaselineReader reader(file);
    std::ignore = reader.read(text);

    std::string added = text.empty() || text.ends_with('\n') ? "" : "\n";
    if (!exists) added += "# What `miscue compare` accepts.\n";
    if (toml::parse(text).empty()) added += fmt::format("schema = {}\n", baseline_schema);
    std::size_t count = 0;
    for (const Change& change : comparison.changes) {
        if (!change.blocks) continue;
        added += entry_text(change.finding, reason);
        ++count;
    }
    if (exists && count == 0) return 0;
    text += contains(text, "\r\n") ? replaced(added, "\n", "\r\n") : added;
    try {
        std::ignore = reader.read(text);
    } catch (const UsageError& error) {
        throw UsageError(fmt::format("cannot add to `{}`: {}", file.string(), error.what()),
                         "its entries must be `[[finding]]` tables, not an inline array");
    }
    replace_baseline(file, text);
    return count;
}

}  // namespace miscue
