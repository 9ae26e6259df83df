#include "runner/config/config_file.hpp"

#include <algorithm>

#include <fmt/core.h>
#include <toml++/toml.h>

#include "base/support/encoding.hpp"
#include "base/support/error.hpp"
#include "base/support/files.hpp"
#include "base/support/suggest.hpp"

namespace miscue {
namespace {

constexpr int config_schema = 1;

class ConfigReader {
public:
    explicit ConfigReader(const fs::path& path) : given_{.file = path} {}

    GivenSettings read() && {
        const toml::table root = parse();
        check_schema(root.get("schema"));
        for (const auto& [key, node] : root) {
            if (key == "profile") {
                read_profiles(node);
            } else if (key != "schema") {
                read_setting(key, node);
            }
        }
        return std::move(given_);
    }

private:
    [[nodiscard]] std::string place(const toml::source_region& source) const {
        return fmt::format("{}:{}:{}", given_.file.string(), source.begin.line,
                           source.begin.column);
    }

    [[nodiscard]] toml::table parse() const {
        std::string text;
        try {
            text = read_file(given_.file);
        } catch (const SetupError& error) {
            throw UsageError(error.what());
        }
        require_utf8(text, given_.file);
        try {
            return toml::parse(text);
        } catch (const toml::parse_error& error) {
            throw UsageError(fmt::format("bad TOML: {}", error.description()), "",
                             place(error.source()));
        }
    }

    void check_schema(const toml::node* schema) const {
        if (schema == nullptr || schema->value_exact<std::int64_t>() == config_schema) return;
        if (!schema->is_integer()) wrong_type("schema", *schema, "a whole number");
        throw UsageError(fmt::format("this miscue reads only `schema = {}`", config_schema),
                         "use a newer miscue for a higher schema", place(schema->source()));
    }

    [[noreturn]] void wrong_type(std::string_view key, const toml::node& node,
                                 std::string_view wanted, const std::string& help = {}) const {
        throw UsageError(fmt::format("`{}` must be {}", key, wanted), help, place(node.source()));
    }

    [[nodiscard]] std::vector<GivenValue> strings(std::string_view key,
                                                  const toml::node& node) const {
        if (const auto* one = node.as_string()) return {{one->get(), place(node.source())}};
        const char* help = key == "archs"      ? R"(write them as in archs = ["sm_90"])"
                           : key == "toolkits" ? R"(write them as in toolkits = ["12.9"])"
                                               : "";
        if (!node.is_array()) {
            wrong_type(key, node, "an array of strings",
                       key == "profiles" ? "define a profile under `[profile.NAME]`" : help);
        }
        std::vector<GivenValue> values;
        for (const toml::node& element : *node.as_array()) {
            if (!element.is_string()) wrong_type(key, element, "an array of strings", help);
            values.push_back({element.as_string()->get(), place(element.source())});
        }
        return values;
    }

    [[nodiscard]] std::string beside_file(const std::string& path) const {
        if (path.starts_with("~/")) return environment_value("HOME") + path.substr(1);
        return path.empty() ? path : (given_.file.parent_path() / path).string();
    }

    [[nodiscard]] std::vector<GivenValue> values_of(const SettingRow& row,
                                                    const toml::node& node) const {
        if (row.type == SettingType::number) {
            if (!node.is_number()) wrong_type(row.key, node, "a number");
            return {{fmt::format("{}", node.value_or(-1.0)), place(node.source())}};
        }
        if (row.type == SettingType::optional_word && node.is_boolean()) {
            return {{node.value_or(false) ? "auto" : "none", place(node.source())}};
        }
        const bool is_list = row.type == SettingType::words || row.type == SettingType::toolkits;
        if (!is_list && !node.is_string()) wrong_type(row.key, node, "a string");
        std::vector<GivenValue> values = strings(row.key, node);
        for (GivenValue& value : values) {
            const bool names_folder = contains(value.text, "/") ||
                                      is_program(fs::path(beside_file(value.text)) / "bin/nvcc");
            if (row.type == SettingType::path ||
                (row.type == SettingType::toolkits && names_folder)) {
                value.text = beside_file(value.text);
            }
        }
        return values;
    }

    void read_setting(const toml::key& key, const toml::node& node) {
        Words keys{"schema", "profile"};
        for (const SettingRow& row : setting_rows) {
            if (key == row.key) {
                given_.values[row.key] = values_of(row, node);
                return;
            }
            keys.emplace_back(row.key);
        }
        throw unknown_name("config key", key.str(), keys, place(key.source()));
    }

    void read_profiles(const toml::node& node) {
        const std::string help = "define a profile under `[profile.NAME]`; `profiles` selects them";
        if (!node.is_table()) wrong_type("profile", node, "a table of profiles", help);
        for (const auto& [name, body] : *node.as_table()) {
            if (!body.is_table()) wrong_type("profile." + std::string(name), body, "a table", help);
            given_.own_profiles.push_back(read_profile(name, *body.as_table()));
        }
    }

    [[nodiscard]] Profile read_profile(const toml::key& name, const toml::table& body) const {
        Profile profile{.name = std::string(name), .quick = true, .location = place(name.source())};
        if (std::ranges::count(shipped_profiles(), profile.name, &Profile::name) > 0) {
            throw UsageError(fmt::format("`{}` is a shipped profile", profile.name),
                             "give yours another name", profile.location);
        }
        for (const auto& [key, node] : body) {
            if (key == "flags") {
                profile.location = place(node.source());
                for (const GivenValue& flag : strings("flags", node))
                    profile.flags.push_back(flag.text);
            } else if (key == "summary") {
                if (!node.is_string()) wrong_type(key, node, "a string");
                profile.summary = printable(node.as_string()->get());
            } else if (key == "quick") {
                if (!node.is_boolean()) wrong_type(key, node, "true or false");
                profile.quick = node.value_or(true);
            } else {
                throw unknown_name("profile key", key.str(), {"flags", "summary", "quick"},
                                   place(key.source()));
            }
        }
        if (!body.contains("flags")) {
            throw UsageError(fmt::format("the profile `{}` has no `flags`", profile.name),
                             R"(add a line such as flags = ["-Xptxas", "-O2"])", profile.location);
        }
        validate_profile(profile);
        return profile;
    }

    GivenSettings given_;
};

}  // namespace

GivenSettings read_config_file(const fs::path& path) {
    return ConfigReader(path).read();
}

}  // namespace miscue
