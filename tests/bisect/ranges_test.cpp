#include "runner/bisect/ranges.hpp"

#include <algorithm>
#include <random>

#include <fmt/core.h>
#include <gmock/gmock.h>

#include "base/support/files.hpp"
#include "base/support/process.hpp"
#include "runner/bisect/guard.hpp"

namespace miscue::bisect {
namespace {

using testing::ElementsAre;

/// `x` is affected, `.` clear and `?` unknown.
std::vector<Mark> marks_from(std::string_view text) {
    std::vector<Mark> marks;
    for (const char c : text) marks.push_back(static_cast<Mark>(std::string_view("x.?").find(c)));
    return marks;
}

Words all_patterns(std::size_t longest) {
    Words patterns{""};
    for (std::size_t i = 0; patterns[i].size() < longest; ++i) {
        for (const char c : {'x', '.', '?'}) patterns.push_back(patterns[i] + c);
    }
    return patterns;
}

std::vector<Version> versions_from(std::string_view text) {
    std::vector<Version> versions;
    for (const std::string_view word : split(text, ' ')) versions.push_back(Version::parse(word));
    return versions;
}

TEST(Ranges, DoNotAssumeOneTurningPoint) {
    EXPECT_THAT(ranges_of(marks_from("x?x.?x?..x")),
                ElementsAre(Range{0, 2, {}, 3}, Range{5, 5, 3, 7}, Range{9, 9, 8, {}}));
}

TEST(Ranges, AreTheLongestStretchesWithoutAClearVersion) {
    for (const std::string& pattern : all_patterns(8)) {
        SCOPED_TRACE(pattern);
        const auto index_or_none = [](std::size_t at) {
            return at == std::string::npos ? std::nullopt : std::optional(at);
        };
        std::vector<Range> expected;
        for (std::size_t first = pattern.find('x'); first != std::string::npos;) {
            const std::size_t end = pattern.find('.', first);
            expected.push_back({first, pattern.rfind('x', end),
                                index_or_none(pattern.rfind('.', first)), index_or_none(end)});
            first = pattern.find('x', end);
        }
        ASSERT_EQ(ranges_of(marks_from(pattern)), expected);
    }
}

TEST(Guard, IsTrueWhereTheNearestKnownReleaseOnEitherSideIsAffected) {
    const std::vector<Version> all =
        versions_from("11.8.89 12.0.76 12.4.131 12.9.86 12.10.1 13.0.88");
    for (const std::string& pattern : all_patterns(all.size())) {
        SCOPED_TRACE(pattern);
        std::vector<Version> versions = all;
        versions.resize(pattern.size());
        const Guard guard(versions, marks_from(pattern));
        const auto is_affected = [&](std::size_t at) {
            return at != std::string::npos && pattern[at] == 'x';
        };
        for (std::size_t i = 0; i < pattern.size(); ++i) {
            const bool expected = is_affected(pattern.find_last_not_of('?', i)) ||
                                  is_affected(pattern.find_first_not_of('?', i));
            ASSERT_EQ(guard.holds_on(versions[i]), expected) << i;
            ASSERT_EQ(guard.holds_on(versions[i].release()), expected) << "another update of " << i;
        }
        ASSERT_EQ(guard.holds_on({10, 2}), is_affected(pattern.find_first_not_of('?')));
        ASSERT_EQ(guard.holds_on({14, 0}), is_affected(pattern.find_last_not_of('?')));
        ASSERT_EQ(guard.is_open_to_older(), guard.holds_on({10, 2}));
        ASSERT_EQ(guard.is_open_to_newer(), guard.holds_on({14, 0}));
    }
}

TEST(Guard, IsTrueOnBothOfTwoToolkitsThatItCannotTellApart) {
    const Guard guard(versions_from("12.8.93 12.9.86 12.9.86"), marks_from(".x."));
    EXPECT_TRUE(guard.holds_on({12, 9, 86}));
    EXPECT_FALSE(guard.holds_on({12, 8, 93}));
}

TEST(Guard, TellsUpdatesOfOneReleaseApartInARealPreprocessor) {
    const std::vector<Version> versions =
        versions_from("11.8.89 12.4.99 12.4.131 12.4.2000 12.9.41 12.9.86 13.0.88 13.2.51");
    std::mt19937 random(6);
    std::string source;
    std::string expected;
    for (int round = 0; round < 200; ++round) {
        std::string pattern;
        while (pattern.size() < versions.size()) pattern += "x.?"[random() % 3];
        const Guard guard(versions, marks_from(pattern));
        const std::string test = fmt::format("#if {}\nT\n#else\nF\n#endif\n", guard.condition());
        for (std::size_t i = 0; i < versions.size(); ++i) {
            const auto [major, minor, build] = versions[i];
            source += fmt::format(
                "#define __CUDACC_VER_MAJOR__ {}\n#define __CUDACC_VER_MINOR__ {}\n"
                "#define __CUDACC_VER_BUILD__ {}\n{}#undef __CUDACC_VER_MAJOR__\n"
                "#undef __CUDACC_VER_MINOR__\n#undef __CUDACC_VER_BUILD__\n",
                major, minor, build, test);
            const bool holds = pattern[i] == '?' ? guard.holds_on(versions[i]) : pattern[i] == 'x';
            expected += holds ? 'T' : 'F';
        }
        source += test;  // For a compiler other than nvcc.
        expected += 'F';
    }
    const TempFolder folder;
    write_file(folder.path() / "guards.cpp", source);
    const fs::path compiler = find_program("g++", environment_value("PATH")).value_or("g++");
    const ProcessResult result = run_process(
        {{compiler, "-E", "-P", "-Wundef", folder.path() / "guards.cpp"}}, Seconds(300));
    EXPECT_EQ(without(result.output, "\n"), expected);
}

TEST(Releases, AreMissingOnlyBetweenTheEndsAndIfTheyExist) {
    const auto missing = [](std::string_view present) {
        return releases_missing_from(versions_from(present));
    };
    EXPECT_EQ(missing("12.2.140 12.8.93"), versions_from("12.3 12.4 12.5 12.6"));
    EXPECT_EQ(missing("13.1.115 11.7.99 12.1.105 12.6.85"),
              versions_from("11.8 12.0 12.2 12.3 12.4 12.5 12.8 12.9 13.0"));
    EXPECT_EQ(missing("13.1.115 13.4.1 14.1.1"), versions_from("13.2 13.3 14.0"));
    EXPECT_EQ(missing("12.9.41 12.9.86"), versions_from(""));
    EXPECT_EQ(missing(""), versions_from(""));
}

}  // namespace
}  // namespace miscue::bisect
