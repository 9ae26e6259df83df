#include "runner/stored/stored_run.hpp"

#include <cmath>
#include <limits>

#include "reports/json_reports.hpp"
#include "tests/stored/toy_runs.hpp"

namespace miscue::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;

class StoredRun : public testing::Test {
protected:
    /// What `read_run` says when one file of a sound run has this text. It must change nothing.
    std::string refusal_with(const char* name, const std::string& text) {
        const std::string sound = read_file(folder / name);
        write_file(folder / name, text);
        const auto before = contents_of(folder);
        std::string refusal = refusal_of([&] { read_run(folder); });
        EXPECT_EQ(contents_of(folder), before);
        write_file(folder / name, sound);
        return refusal;
    }

    std::string refusal_after(const char* name, std::string_view part, std::string_view other) {
        return refusal_with(name, replaced(read_file(folder / name), part, other));
    }

    TempFolder temp;
    const fs::path folder =
        store(temp.path() / "run",
              run_of({passing("a", "13.0"), wrong("b", "13.0"), crashing("c", "13.0")}));
};

TEST_F(StoredRun, ComesBackAsItWasWritten) {
    constexpr double infinity = std::numeric_limits<double>::infinity();
    const Exhibit exhibit{
        .source = "__global__ void k() {}\n",
        .pictures = {{"out", {2, 2, 1}, {1, 0.1, -infinity, 1e300}, {NAN, -0.0, 2, 3}}}};
    Result measured = passing("src/a \"b\".cu", "12.9.86", EngineKind::none);
    measured.measures =
        std::make_shared<const BuildMeasures>(BuildMeasures{1.25, {{"k", "sm_90", 32, 4, 8, 16}}});
    RunRecord run = run_of({measured, crashing("a", "12.9.86"), crashing("z", "12.9.86", &exhibit)},
                           "2026-01-02T03:04:05Z");
    run.kind = "scan";
    run.shard = {2, 3};
    run.selection = "digest";
    run.costs = {.wall_seconds = 0.1, .compiler_cpu_seconds = {{"front", 2}}, .compiles = 3};

    const RunRecord back = read_run(store(folder, run));
    EXPECT_EQ(run_json(back), run_json(run));
    EXPECT_EQ(back.shard, run.shard);
    for (std::size_t i = 0; i < run.results.size(); ++i) {
        EXPECT_EQ(result_line(back.results.at(i)), result_line(run.results[i]));
    }
    EXPECT_EQ(back.results[0].measures->kernels.at(0).shared_bytes, 16U);
    EXPECT_EQ(back.results[1].failure->exhibit, nullptr);
    const Exhibit& shown = *back.results[2].failure->exhibit;
    EXPECT_EQ(shown.source, exhibit.source);
    EXPECT_EQ(shown.pictures.at(0).expected, exhibit.pictures[0].expected);
    EXPECT_TRUE(std::isnan(shown.pictures[0].actual[0]));
    EXPECT_TRUE(std::signbit(shown.pictures[0].actual[1]));
}

TEST_F(StoredRun, FoldersOfTheFirstReleaseOpenWhole) {
    for (const char* name : {"known", "own"}) {
        const RunRecord run = read_run(old_release_runs / name);
        EXPECT_EQ(run.kind, "run");
        EXPECT_EQ(run.shard, Shard());
        EXPECT_EQ(run.toolkits.size(), 2U);
        std::string lines;
        for (const Result& cell : run.results) lines += result_line(cell);
        EXPECT_EQ(lines, read_file(old_release_runs / name / "results.jsonl"));
    }
}

TEST_F(StoredRun, ACutAtAnyByteOfAnyFileIsNamed) {
    for (const char* name : {"results.jsonl", "findings.jsonl", "run.json"}) {
        const std::string whole = read_file(folder / name);
        for (std::size_t size = whole.size() - 1; size-- > 0;) {
            fs::resize_file(folder / name, size);
            ASSERT_THAT(refusal_of([&] { read_run(folder); }),
                        HasSubstr(fmt::format("{}` is cut off", name)))
                << size;
        }
        write_file(folder / name, whole);
    }
}

TEST_F(StoredRun, DamageIsNamedWithItsLine) {
    const auto on_line_2 = [](const char* why) {
        return AllOf(HasSubstr("results.jsonl:2"), HasSubstr(why));
    };
    const char* results = "results.jsonl";
    EXPECT_THAT(refusal_after(results, R"("b",)", R"("b",,)"), on_line_2("not JSON"));
    EXPECT_THAT(refusal_after(results, R"("case":"b")", R"("case":7)"),
                on_line_2("`case` is not a string"));
    EXPECT_THAT(refusal_after(results, R"("case":"b",)", ""), on_line_2("`case` is missing"));
    EXPECT_THAT(refusal_after(results, R"("wrong-result")", R"("great")"),
                on_line_2("unknown verdict `great`"));
    EXPECT_THAT(refusal_after(results, R"("b",)", R"("b","x":1e999,)"), on_line_2("out of range"));
    EXPECT_THAT(refusal_with(results, std::string(1'000'000, '[')), HasSubstr("nested too deeply"));
    EXPECT_THAT(refusal_with(results, "[]\n"), HasSubstr("not an object"));
    EXPECT_THAT(
        refusal_with(results, read_file(folder / results) + result_line(passing("a", "13.0"))),
        HasSubstr("it has 4 cells, and `run.json` counts 3"));
    EXPECT_THAT(refusal_after("run.json", R"("index": 1)", R"("index": 2)"),
                HasSubstr("no shard 2/1"));
    EXPECT_THAT(refusal_after("run.json", R"("cells": 3)", R"("cells": 99999999999999)"),
                HasSubstr("cut off"));
}

TEST_F(StoredRun, AnExhibitMustStayInItsFolderAndFitItsSize) {
    const auto with = [&](const char* member) {
        return refusal_after("findings.jsonl", R"("cells":)",
                             fmt::format(R"({},"cells":)", member));
    };
    EXPECT_THAT(with(R"("repro":"a/../../b")"), HasSubstr("not a path under"));
    EXPECT_THAT(with(R"("repro":"/b")"), HasSubstr("not a path under"));
    EXPECT_THAT(with(R"("pictures":[{"size":[9,9,1],"expected":[1],"actual":[1]}])"),
                HasSubstr("does not fit"));
}

TEST_F(StoredRun, ANewerSchemaIsNamed) {
    EXPECT_THAT(refusal_after("run.json", R"("schema": 1)", R"("schema": 2)"),
                HasSubstr("run.json` is of a newer format"));
    for (const char* name : {"results.jsonl", "findings.jsonl"}) {
        EXPECT_THAT(refusal_after(name, R"("schema":1)", R"("schema":2)"),
                    HasSubstr(fmt::format("{}` is of a newer format", name)));
    }
}

TEST_F(StoredRun, UnknownFieldsAndWindowsLineEndsAreNoDamage) {
    EXPECT_EQ(refusal_after("results.jsonl", "}\n", ",\"later\":{\"a\":[1]}}\r\n\r\n"),
              "nothing was refused");
}

TEST_F(StoredRun, AKilledRunAndAWrongFolderAreToldApart) {
    fs::remove(folder / "run.json");
    EXPECT_THAT(refusal_of([&] { read_run(folder); }), HasSubstr("did not finish"));
    EXPECT_THAT(refusal_of([&] { read_run(temp.path()); }), HasSubstr("holds no run"));
    EXPECT_THAT(refusal_of([&] { read_run(folder / "junit.xml"); }), HasSubstr("is not a folder"));
}

}  // namespace
}  // namespace miscue::test
