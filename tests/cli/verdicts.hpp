#pragma once

#include <algorithm>

#include "tests/cli/sandbox.hpp"

namespace miscue::test {

/// A sorted line for each cell of a results folder, with all that two ways to run it must agree on.
inline Words verdicts_in(const fs::path& folder) {
    const std::string text = read_file(folder / "results.jsonl");
    Words lines;
    for (const std::string_view line : split(text, '\n')) {
        const Json cell = Json::parse(line);
        Words fields;
        for (const char* field : {"case", "toolkit", "profile", "arch", "engine", "verdict", "code",
                                  "signature", "blame", "known_fault"}) {
            fields.push_back(cell.value(field, "-"));
        }
        lines.push_back(join(fields, " "));
    }
    std::ranges::sort(lines);
    return lines;
}

}  // namespace miscue::test
