#include "runner/stored/later_fields.hpp"

#include <algorithm>
#include <array>

#include "base/support/files.hpp"
#include "reports/json_reports.hpp"

namespace miscue::stored {
namespace {

constexpr std::array<std::string_view, 15> known_finding_keys{
    "schema",   "signature",    "blame",       "verdict",  "reason",
    "evidence", "confirmation", "differences", "log",      "command",
    "example",  "source",       "repro",       "pictures", "cells"};

void keep_first(Json& object, const std::string& key, const Json& value) {
    if (!object.contains(key)) object[key] = value;
}

}  // namespace

void LaterFields::collect(const fs::path& folder) {
    const Json known = Json::parse(run_json({}));
    read_object(folder / "run.json", [&](Json& object) {
        for (const auto& item : object.items()) {
            if (!known.contains(item.key())) keep_first(of_run_, item.key(), item.value());
        }
    });
    const auto keep = [&](Json& object) {
        for (const auto& item : object.items()) {
            if (std::ranges::count(known_finding_keys, item.key()) > 0) continue;
            keep_first(of_findings_[object.at("signature")], item.key(), item.value());
        }
    };
    read_object_lines(folder / "findings.jsonl", keep, "cells");
}

void LaterFields::restore(const fs::path& folder) const {
    if (!of_findings_.empty()) {
        std::string lines;
        read_object_lines(folder / "findings.jsonl", [&](Json& object) {
            const auto fields = of_findings_.find(object.at("signature"));
            if (fields != of_findings_.end()) object.update(fields->second);
            lines.append(object.dump()).append("\n");
        });
        write_file_atomically(folder / "findings.jsonl", lines);
    }
    if (!of_run_.empty()) {
        read_object(folder / "run.json", [&](Json& object) {
            object.update(of_run_);
            write_file_atomically(folder / "run.json", object.dump(2).append("\n"));
        });
    }
}

}  // namespace miscue::stored
