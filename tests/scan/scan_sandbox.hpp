#pragma once

#include <fmt/core.h>

#include "tests/cli/real_machine.hpp"

namespace miscue::test {

/// A project in `tree`, whose database the test writes command by command.
class ScanSandbox : public Sandbox {
protected:
    /// `text` is the file's, unless it is empty. The command is nvcc with `flags`.
    void add_file(const std::string& name, const std::string& text,
                  Words flags = {"-arch=sm_80", "-cubin"}) {
        create_folders(tree);
        if (!text.empty()) write_file(tree / name, text);
        flags.insert(flags.begin(), "nvcc");
        flags.push_back(name);
        entries.push_back({{"directory", tree}, {"file", name}, {"arguments", flags}});
        write_file(tree / "compile_commands.json", entries.dump());
    }

    [[nodiscard]] ProcessResult scan(const std::vector<fs::path>& toolkits,
                                     const Words& more = {}) const {
        Words words{"scan", tree};
        for (const fs::path& toolkit : toolkits) words.insert(words.end(), {"--toolkit", toolkit});
        words.insert(words.end(), more.begin(), more.end());
        return miscue(words);
    }

    /// The case's result with the last toolkit.
    [[nodiscard]] Json new_cell(const std::string& name) const {
        Json found;
        for (const Json& cell : lines_of("results.jsonl")) {
            if (cell["case"] == name) found = cell;
        }
        return found;
    }

    /// Every name under `folder`, with its time of change and its contents.
    static std::map<fs::path, std::string> snapshot(const fs::path& folder) {
        std::map<fs::path, std::string> all;
        for (const fs::directory_entry& entry : fs::recursive_directory_iterator(folder)) {
            all[entry] = fmt::format("{} {}", entry.last_write_time().time_since_epoch().count(),
                                     try_read_file(entry).value_or(""));
        }
        return all;
    }

    static constexpr const char* plain_kernel = "__global__ void fill(int* p) { *p = 1; }\n";
    fs::path tree = root / "tree";
    Json entries = Json::array();
};

MATCHER_P2(has_field, name, part, "") {
    return contains(arg.value(name, ""), part);
}

}  // namespace miscue::test
