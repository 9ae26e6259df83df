#include "runner/history/history.hpp"

#include <numeric>

#include "runner/history/case_set.hpp"
#include "runner/history/database.hpp"
#include "runner/stored/stored_run.hpp"
#include "tests/stored/toy_runs.hpp"

namespace miscue::test {
namespace {

using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::Pair;

class History : public testing::Test {
protected:
    static std::string day(int number) { return fmt::format("2026-01-{:02}T00:00:00Z", number); }

    RunRecord night(std::vector<Result> cells) {
        RunRecord run = run_of(std::move(cells), day(++days));
        EXPECT_TRUE(record_run(file, run));
        return run;
    }

    /// Since when it has failed, and when it last passed: each a day and a toolkit.
    [[nodiscard]] std::string course_of(const std::string& subject) const {
        const auto text = [](const std::optional<Moment>& moment) {
            return moment ? fmt::format("{}/{}", moment->started.substr(8, 2), moment->toolkit)
                          : "-";
        };
        const Course course = story_of(file, subject).overall;
        return fmt::format("since {}, passed {}", text(course.failing_since),
                           text(course.last_passed));
    }

    void execute(const char* sql) const {
        history::Database(file, history::Database::Mode::create).execute(sql);
    }

    void expect_refusal(const char* why) const {
        const auto before = contents_of(temp.path());
        const auto names_it = AllOf(HasSubstr(file.string()), HasSubstr(why));
        EXPECT_THAT(refusal_of([&] { record_run(file, run_of({wrong("z", "13.0")})); }), names_it);
        EXPECT_THAT(refusal_of([&] { past_runs(file); }), names_it);
        EXPECT_EQ(contents_of(temp.path()), before);
    }

    TempFolder temp;
    const fs::path file = temp.path() / "history.db";
    int days = 0;
};

TEST_F(History, ASpellRunsFromTheFirstFailureAfterTheLastPass) {
    night({wrong("a", "12.8")});
    night({passing("a", "12.8")});
    night({wrong("a", "12.9")});
    night({wrong("a", "13.0")});
    for (const char* subject : {"a", "wrong-result:a", "a::default:sm_90"}) {
        EXPECT_EQ(course_of(subject), "since 03/12.9, passed 02/12.8") << subject;
    }
    EXPECT_EQ(course_of("a:13"), "since 04/13.0, passed -");
    night({passing("a", "13.1")});
    EXPECT_EQ(course_of("a"), "since -, passed 05/13.1");
}

TEST_F(History, ARunThatDidNotTestItNeitherStartsNorEndsASpell) {
    night({untested("a", "13.0"), passing("b", "13.0")});
    night({wrong("a", "13.0")});
    night({passing("b", "13.0")});
    night({untested("a", "13.0")});
    night({passing("a", "13.0", EngineKind::ptx)});
    night({on_arch(passing("a", "13.0"), "sm_75")});
    night({crashing("a", "13.0")});
    night({flaky("a", "13.0")});
    EXPECT_EQ(course_of("wrong-result:a"), "since 02/13.0, passed -");
    EXPECT_EQ(course_of("a"), "since 02/13.0, passed -");
    EXPECT_EQ(course_of("b"), "since -, passed 03/13.0");
}

TEST_F(History, AnotherToolkitsPassDoesNotHideAFailure) {
    night({wrong("a", "12.9")});
    night({passing("a", "12.8")});
    EXPECT_EQ(course_of("a"), "since 01/12.9, passed 02/12.8");
    night({passing("a", "13.0")});
    night({wrong("a", "12.9"), passing("a", "13.0")});
    EXPECT_EQ(course_of("a"), "since 01/12.9, passed 04/13.0");
}

TEST_F(History, RunsCountInTheOrderInWhichTheyStarted) {
    record_run(file, run_of({wrong("a", "13.0")}, day(9)));
    night({passing("a", "13.0")});
    EXPECT_EQ(course_of("a"), "since 09/13.0, passed 01/13.0");
}

TEST_F(History, ARunIsRecordedOnceThoughItComesFromItsFolder) {
    RunRecord run = night({wrong("a", "13.0"), passing("b", "13.0")});
    std::ranges::reverse(run.results);
    EXPECT_FALSE(record_run(file, read_run(store(temp.path() / "run", run))));
    EXPECT_EQ(past_runs(file).size(), 1U);
}

TEST_F(History, ExpectedFailuresAndOddNamesAreFollowedToo) {
    record_run(file, read_run(old_release_runs / "known"), day(++days));
    EXPECT_EQ(course_of(crash_signature), "since 01/12.9.86, passed 01/12.8.93");
    const std::string name = "it's a:b\"); --.cu";
    night({wrong(name, "13.0")});
    EXPECT_EQ(course_of(name + ":13.0"), "since 02/13.0, passed -");
    EXPECT_THAT(refusal_of([&] { story_of(file, "growcut/originl"); }),
                HasSubstr("`growcut/original`"));
}

TEST_F(History, TheTrendEndsAtItsRunAndKeepsToItsKind) {
    EXPECT_EQ(trend_up_to(file, run_of({wrong("a", "13.0")})).runs.size(), 1U);
    EXPECT_FALSE(fs::exists(file));
    night({wrong("a", "13.0"), wrong("b", "13.0")});
    night({wrong("a", "13.0"), passing("b", "13.0")});
    RunRecord scan = run_of({passing("a", "13.0")}, day(++days));
    scan.kind = "scan";
    record_run(file, scan);
    const RunRecord run = night({wrong("a", "13.0"), wrong("b", "13.0")});
    night({passing("a", "13.0")});

    const Trend trend = trend_up_to(file, run);
    ASSERT_EQ(trend.runs.size(), 3U);
    EXPECT_EQ(trend.runs[1].tally.passed, 1U);
    EXPECT_EQ(trend.runs[2].findings, 2U);
    EXPECT_THAT(trend.failing_since,
                ElementsAre(Pair("wrong-result:a", day(1)), Pair("wrong-result:b", day(4))));
}

TEST_F(History, AnotherNightOfManyCellsAddsLittle) {
    std::vector<Result> cells;
    for (int index = 0; index < 90'000; ++index) {
        const std::string name = fmt::format("family/case-{}", index / 30);
        cells.push_back(on_arch(index % 997 == 0 ? wrong(name, "13.0") : passing(name, "13.0"),
                                fmt::format("sm_{}", index % 30)));
    }
    night(cells);
    const auto first = fs::file_size(file);
    night(cells);
    EXPECT_LT(first, 400'000U);
    EXPECT_LT(fs::file_size(file) - first, 20'000U);
}

TEST_F(History, ForeignFilesAreLeftAlone) {
    write_file(file, "notes");
    expect_refusal("not a history");
    fs::remove(file);
    execute("PRAGMA journal_mode = WAL; CREATE TABLE runs (x)");
    expect_refusal("not a history");
}

TEST_F(History, NewerAndDamagedFilesAreLeftAlone) {
    night({wrong("a", "13.0")});
    const std::string sound = read_file(file);
    execute("PRAGMA user_version = 99");
    expect_refusal("newer format");
    for (const std::size_t size :
         {std::size_t{80}, sound.size() / 2, sound.size() - 4096, sound.size() - 1}) {
        write_file(file, sound.substr(0, size));
        expect_refusal("damaged");
    }
    write_file(file, std::string(sound).replace(3 * 4096, 4096, 4096, 'x'));
    expect_refusal("damaged");
    write_file(file, sound);
    execute("DROP TABLE runs");
    expect_refusal("damaged");
}

TEST(CaseSet, HoldsJustItsMembers) {
    history::Ids all(70'000);
    std::iota(all.begin(), all.end(), 0);
    EXPECT_THAT(*history::members_among(history::encode_case_set({69'000, 2, 1, 2, 130, 4}), all),
                ElementsAre(1, 2, 4, 130, 69'000));
    EXPECT_EQ(history::encode_case_set(all).size(), 4U);
    EXPECT_FALSE(history::members_among("\x01\x80", all));
}

}  // namespace
}  // namespace miscue::test
