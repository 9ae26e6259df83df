#pragma once

#include <algorithm>

#include "tests/cli/sandbox.hpp"

namespace miscue::test {

/// Runs `miscue bisect` over the toolkits in `roots`.
class Bisecting : public Sandbox {
protected:
    [[nodiscard]] ProcessResult bisect(Words words, const Words& flags) const {
        words.insert(words.begin(), {"bisect", "--engine", engine});
        for (const fs::path& toolkit : roots) words.insert(words.end(), {"--toolkit", toolkit});
        words.emplace_back("--");
        words.insert(words.end(), flags.begin(), flags.end());
        return run_process(command(words), Seconds(1700));
    }

    [[nodiscard]] Json bisect_json(Words words, const Words& flags, int status) const {
        words.emplace_back("--json");
        const ProcessResult result = bisect(words, flags);
        EXPECT_THAT(result, exits_with(status));
        return Json::parse(result.output);
    }

    /// One field of each object in a list.
    static Words column(const Json& list, const char* field) {
        Words values;
        for (const Json& object : list) values.push_back(object.at(field));
        return values;
    }

    std::vector<fs::path> roots;
    std::string engine = "ptx";
};

/// With every toolkit in `$MISCUE_TEST_TOOLKITS`, oldest first. Skips, visibly, without them.
class WithToolkits : public Bisecting {
protected:
    void SetUp() override {
        const fs::path folder = environment_value("MISCUE_TEST_TOOLKITS");
        if (folder.empty()) GTEST_SKIP() << "MISCUE_TEST_TOOLKITS is not set";
        for (const fs::directory_entry& entry : fs::directory_iterator(folder)) {
            if (is_program(entry.path() / "bin/nvcc")) roots.push_back(entry.path());
        }
        std::ranges::sort(roots);
        for (const char* needed : {"12.8", "12.9", "13.2"}) {
            ASSERT_THAT(roots, testing::Contains(folder / needed));
        }
    }

    /// For a test that learns nothing from more of them.
    void keep_only(const Words& releases) {
        std::erase_if(roots, [&](const fs::path& toolkit) {
            return std::ranges::count(releases, toolkit.filename().string()) == 0;
        });
    }

    const fs::path known = fs::path(MISCUE_SOURCE_DIR) / "cases/known";
};

}  // namespace miscue::test
