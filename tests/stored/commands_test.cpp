#include <csignal>
#include <future>

#include "runner/history/database.hpp"
#include "runner/history/history.hpp"
#include "tests/cli/sandbox.hpp"
#include "tests/stored/toy_runs.hpp"

namespace miscue::test {
namespace {

using testing::EndsWith;
using testing::HasSubstr;

class StoredCommands : public Sandbox {
protected:
    StoredCommands() {
        variables["XDG_STATE_HOME"] = root / "state";
        store(root / "three",
              run_of({passing("a", "12.8.93"), crashing("a", "12.9.86"), passing("a", "13.0.88")},
                     "2026-01-01T00:00:00Z"));
    }

    void store_shard(unsigned index, const Result& cell) const {
        RunRecord run = run_of({cell});
        run.shard = {index, 2};
        store(root / fmt::format("shard-{}", index), run);
    }
};

TEST_F(StoredCommands, CompareEndsWithTheDecisionAndExitsByIt) {
    const ProcessResult worse =
        miscue({"compare", "three", "--toolkit", "12.8", "--toolkit", "12.9"});
    EXPECT_THAT(worse, exits_with(1));
    EXPECT_THAT(
        worse.output,
        EndsWith(
            "\nno-go for 12.8.93 -> 12.9.86: 1 new finding (compiler-crash:cicc:SIGSEGV in a)\n"));
    EXPECT_THAT(miscue({"compare", "three:12.9", "three:13.0"}), exits_with(0));
    EXPECT_THAT(miscue({"compare", old_release_runs / "own"}), exits_with(1));
    store(root / "less", run_of({passing("a", "13.0.88", EngineKind::ptx)}));
    EXPECT_THAT(miscue({"compare", "three", "less", "--toolkit", "13.0"}), exits_with(3));
}

TEST_F(StoredCommands, CompareRefusesWhatNamesNoTwoSides) {
    for (const Words& words :
         std::vector<Words>{{"compare"},
                            {"compare", "three"},
                            {"compare", "three:12.8"},
                            {"compare", "three", "--toolkit", "12.8"},
                            {"compare", "three", "nowhere"},
                            {"compare", "three", "three", "three"},
                            {"compare", "three", "three", "--accept", "why"},
                            {"compare", "three", "three", "--baseline", "absent.toml"},
                            {"compare", "three", "three", "--max-growth", "lots"}}) {
        EXPECT_THAT(miscue(words), exits_with(2)) << join(words, " ");
    }
}

TEST_F(StoredCommands, CompareWritesJsonAndPagesAndLeavesItsInput) {
    const auto before = contents_of(root / "three");
    const ProcessResult result =
        miscue({"compare", "three:12.8", "three:12.9", "--json", "--out", "pages"});
    const Json answer = Json::parse(result.output);
    EXPECT_EQ(answer["decision"], "no-go");
    EXPECT_EQ(answer["new"].at(0)["signature"], crash_signature);
    EXPECT_EQ(answer["new"][0]["cells"].at(0)["toolkit"], "12.9.86");
    EXPECT_EQ(answer["fixed"], Json::array());
    EXPECT_EQ(read_file(root / "pages/comparison.json"), result.output);
    EXPECT_THAT(read_file(root / "pages/summary.md"), HasSubstr("SIGSEGV"));
    EXPECT_THAT(read_file(root / "pages/report.html"), HasSubstr("SIGSEGV"));
    EXPECT_EQ(contents_of(root / "three"), before);
}

TEST_F(StoredCommands, CompareTakesResultsThatHaveJustTheRequiredFields) {
    const auto write_results = [&](const char* folder, const char* toolkit, const Words& verdicts) {
        std::string lines;
        for (std::size_t i = 0; i < verdicts.size(); ++i) {
            const Json cell{{"schema", 1},     {"case", std::to_string(i)}, {"family", "toy"},
                            {"arch", "sm_90"}, {"toolkit", toolkit},        {"profile", "default"},
                            {"engine", "gpu"}, {"verdict", verdicts[i]}};
            lines += fmt::format("{}\n", cell.dump());
        }
        create_folders(root / folder);
        write_file(root / folder / "results.jsonl", lines);
    };
    write_results("old", "12.8", {"pass", "wrong-result", "expected-failure"});
    write_results("new", "12.9", {"runtime-fault", "pass", "expected-failure"});
    const ProcessResult worse = miscue({"compare", "old", "new", "--json"});
    EXPECT_THAT(worse, exits_with(1));
    const Json answer = Json::parse(worse.output);
    EXPECT_EQ(answer["new"].at(0)["signature"], "runtime-fault:0");
    EXPECT_EQ(answer["fixed"].at(0)["signature"], "wrong-result:1");
    EXPECT_THAT(answer["notes"].dump(), HasSubstr("`new` has no `run.json`"));
    EXPECT_THAT(miscue({"report", "new", "--against", "old"}), exits_with(0));

    write_results("new", "12.9", {"pass", "wrong-result", "unexpected-pass"});
    EXPECT_THAT(miscue({"compare", "old", "new"}), exits_with(0));
    write_results("new", "12.9", {"pass", "pass"});
    EXPECT_THAT(miscue({"compare", "old", "new"}), exits_with(3));
}

TEST_F(StoredCommands, CompareRefusesARunThatWasKilled) {
    OutputFolder killed(root / "killed");
    killed.add(passing("a", "12.8.93"));
    killed.add(passing("a", "12.9.86"));
    const ProcessResult result = miscue({"compare", "killed"});
    EXPECT_THAT(result, exits_with(2));
    EXPECT_THAT(result.output, HasSubstr("did not finish"));
    EXPECT_FALSE(fs::exists(root / "three" / unfinished_file));
}

TEST_F(StoredCommands, ResultsOfANewerFormatAreNotReplaced) {
    create_folders(root / "later");
    write_file(root / "later/results.jsonl", "{\"schema\": 2}\n");
    const auto before = contents_of(root / "later");
    const ProcessResult result = miscue({"merge", "three", "--out", "later"});
    EXPECT_THAT(result, exits_with(2));
    EXPECT_THAT(result.output, HasSubstr("later/results.jsonl` is of a newer format"));
    EXPECT_EQ(contents_of(root / "later"), before);
}

TEST_F(StoredCommands, MergeAppliesALimitOnGrowth) {
    const auto using_registers = [](const char* toolkit, std::uint64_t count) {
        Result cell = passing("a.cu", toolkit, EngineKind::none);
        cell.measures =
            std::make_shared<const BuildMeasures>(BuildMeasures{1, {{"k", "sm_90", count}}});
        return cell;
    };
    RunRecord run = run_of({using_registers("12.9.86", 40), using_registers("13.0.88", 50)});
    run.kind = "scan";
    store(root / "shard", run);
    EXPECT_THAT(miscue({"merge", "shard", "--out", "all", "--max-growth", "30"}), exits_with(0));
    EXPECT_THAT(miscue({"merge", "shard", "--out", "all", "--max-growth", "20"}), exits_with(1));
}

TEST_F(StoredCommands, AnAcceptedFindingIsGoUntilItsEntryCanGo) {
    write_file(root / "miscue.toml", "baseline = 'ours.toml'\n");
    EXPECT_THAT(miscue({"compare", "three:12.8", "three:12.9", "--accept", "reported"}),
                exits_with(0));
    EXPECT_THAT(miscue({"compare", "three:12.8", "three:12.9"}).output,
                HasSubstr("accepted: reported"));
    EXPECT_THAT(miscue({"compare", "three:12.9", "three:13.0"}).output,
                HasSubstr("the entry can go"));
}

TEST_F(StoredCommands, MergeExitsAsTheWholeRunWould) {
    store_shard(1, passing("a", "13.0"));
    store_shard(2, passing("b", "13.0"));
    EXPECT_THAT(miscue({"merge", "shard-1", "shard-2", "--out", "all", "--history", "h.db"}),
                exits_with(0));
    EXPECT_EQ(past_runs(root / "h.db").at(0).tally.passed, 2U);
    store_shard(2, wrong("b", "13.0"));
    EXPECT_THAT(miscue({"merge", "shard-1", "shard-2", "--out", "all"}), exits_with(1));
    EXPECT_THAT(miscue({"merge", "shard-1", "shard-1", "--out", "all"}), exits_with(2));
    const ProcessResult missing = miscue({"merge", "shard-2", "--out", "part"});
    EXPECT_THAT(missing, exits_with(3));
    EXPECT_THAT(missing.output, HasSubstr("shard 1/2 is missing"));
    EXPECT_THAT(miscue({"compare", "part", "part"}), exits_with(3));
}

TEST_F(StoredCommands, MergedScansGiveTheScansDecision) {
    for (const unsigned index : {1, 2}) {
        const std::string file = fmt::format("{}.cu", index);
        Result built = passing(file, "13.0.88", EngineKind::none);
        built.measures = std::make_shared<const BuildMeasures>();
        RunRecord run = run_of({crashing(file, "12.9.86"), built});
        run.kind = "scan";
        run.shard = {index, 2};
        store(root / fmt::format("shard-{}", index), run);
    }
    const ProcessResult merged = miscue({"merge", "shard-1", "shard-2", "--out", "all"});
    EXPECT_THAT(merged, exits_with(0));
    EXPECT_THAT(merged.output, HasSubstr("\ngo for 12.9.86 -> 13.0.88"));
}

TEST_F(StoredCommands, HistoryTellsSinceWhen) {
    EXPECT_THAT(miscue({"history"}), exits_with(2));
    EXPECT_THAT(miscue({"history", "add", "three", old_release_runs / "own"}), exits_with(0));
    EXPECT_TRUE(fs::exists(root / "state/miscue/history.db"));
    EXPECT_THAT(miscue({"history", "add", old_release_runs / "own"}).output, HasSubstr("already"));
    EXPECT_EQ(Json::parse(miscue({"history", "--json"}).output)["runs"].size(), 2U);
    EXPECT_THAT(miscue({"history", "a"}).output,
                HasSubstr("a: failing since 2026-01-01T00:00:00Z (run 1) with 12.9.86"));
    const Json story = Json::parse(miscue({"history", "a:13.0", "--json"}).output);
    EXPECT_EQ(story["state"], "passing");
    EXPECT_EQ(story["last_passed"]["toolkit"], "13.0.88");
}

TEST_F(StoredCommands, WritersThatCreateOneHistoryAtOnceLoseNothing) {
    constexpr int writers = 8;
    constexpr int runs_each = 4;
    std::vector<Words> commands(writers, {"history", "--history", "shared.db", "add", "three"});
    for (int index = 0; index < writers * runs_each; ++index) {
        const std::string name = fmt::format("run-{}", index);
        commands[index % writers].push_back(
            store(root / name, run_of({wrong(name, "13.0"), wrong("b", "13.0")})));
    }
    std::vector<std::future<ProcessResult>> results;
    results.reserve(writers);
    for (const Words& words : commands) {
        results.push_back(std::async(std::launch::async, [&] { return miscue(words); }));
    }
    for (auto& result : results) EXPECT_THAT(result.get(), exits_with(0));
    EXPECT_EQ(past_runs(root / "shared.db").size(), writers * runs_each + 1U);
    EXPECT_EQ(story_of(root / "shared.db", "b").overall.failing_runs, writers * runs_each + 0U);
}

TEST_F(StoredCommands, AWriterKilledHalfWayLeavesTheHistoryAsItWas) {
    const fs::path file = root / "h.db";
    record_run(file, run_of({wrong("a", "13.0")}));
    const auto size = fs::file_size(file);
    const auto die_while_writing = [&] {
        const history::Database database(file, history::Database::Mode::existing);
        database.execute(
            "PRAGMA cache_size = 2; BEGIN; DELETE FROM runs;"
            "INSERT INTO case_sets (ranges) VALUES (zeroblob(1000000))");
        std::raise(SIGKILL);
    };
    EXPECT_EXIT(die_while_writing(), testing::KilledBySignal(SIGKILL), "");
    ASSERT_GT(fs::file_size(file), size);
    EXPECT_EQ(past_runs(file).size(), 1U);
    EXPECT_THAT(miscue({"history", "add", "three", "--history", file}), exits_with(0));
}

}  // namespace
}  // namespace miscue::test
