#include "runner/stored/merge.hpp"

#include "runner/stored/stored_run.hpp"
#include "tests/stored/toy_runs.hpp"

namespace miscue::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

class Merge : public testing::Test {
protected:
    fs::path shard(Shard which, std::vector<Result> cells, void (*change)(RunRecord&) = nullptr) {
        RunRecord run = run_of(std::move(cells), fmt::format("2026-01-0{}T00:00:00Z", which.index));
        run.kind = kind;
        run.shard = which;
        run.selection = "all";
        if (change != nullptr) change(run);
        return store(temp.path() / fmt::format("shard-{}", ++folders), run);
    }

    std::string refusal(const std::vector<fs::path>& shards) {
        const auto before = contents_of(temp.path());
        std::string text = refusal_of([&] { merge_runs(shards, out); });
        EXPECT_EQ(contents_of(temp.path()), before);
        return text;
    }

    TempFolder temp;
    fs::path out = temp.path() / "out";
    std::string kind = "run";
    int folders = 0;
};

TEST_F(Merge, GivesTheFilesOfOneRunWhateverTheOrder) {
    const fs::path first = shard({1, 2}, {passing("a", "13.0"), crashing("b", "13.0")});
    const fs::path second = shard({2, 2}, {crashing("c", "13.0"), wrong("d", "13.0")});
    RunRecord whole = run_of(
        {passing("a", "13.0"), crashing("b", "13.0"), crashing("c", "13.0"), wrong("d", "13.0")},
        "2026-01-01T00:00:00Z");
    whole.selection = "all";
    const fs::path local = store(temp.path() / "local", whole);

    EXPECT_THAT(merge_runs({second, first}, out).problems, IsEmpty());
    for (const char* name : {"results.jsonl", "findings.jsonl", "junit.xml", "run.json"}) {
        EXPECT_EQ(read_file(out / name), read_file(local / name)) << name;
    }
}

TEST_F(Merge, NamesShardsThatAreMissingKilledOrCutShort) {
    const fs::path killed = shard({2, 4}, {passing("b", "13.0")});
    fs::remove(killed / "run.json");
    const fs::path short_one =
        shard({3, 4}, {passing("c", "13.0")}, [](RunRecord& run) { run.planned_cells = 5; });
    EXPECT_THAT(
        merge_runs({shard({1, 4}, {passing("a", "13.0")}), killed, short_one}, out).problems,
        ElementsAre(HasSubstr("stopped after 1 of 5"), "shards 2/4, 4/4 are missing",
                    HasSubstr(killed.string())));
}

TEST_F(Merge, ARunWithoutOneShardIsNotWholeToItsReaders) {
    merge_runs({shard({1, 2}, {passing("a", "13.0")})}, out);
    const RunRecord run = read_run(out);
    EXPECT_LT(run.results.size(), run.planned_cells);
    EXPECT_THAT(run.warnings, ElementsAre("shard 2/2 is missing"));
}

TEST_F(Merge, RefusesRepeatedAndForeignShardsBeforeItWrites) {
    const fs::path first = shard({1, 2}, {passing("a", "13.0")});
    const Result other = passing("b", "13.0");
    EXPECT_THAT(refusal({first, first}), HasSubstr("shard 1/2 is repeated"));
    EXPECT_THAT(refusal({first, shard({2, 3}, {other})}), HasSubstr("the other 2/3"));
    EXPECT_THAT(refusal({first, shard({2, 2}, {passing("b", "12.9")})}),
                HasSubstr("toolkits differ"));
    EXPECT_THAT(
        refusal({first, shard({2, 2}, {other}, [](RunRecord& run) { run.selection = "some"; })}),
        HasSubstr("different selections"));
    EXPECT_THAT(refusal({first, shard({2, 2}, {passing("a", "13.0")})}),
                HasSubstr("`a:13.0:default:sm_90` is repeated"));
}

TEST_F(Merge, NeverWritesIntoAnInput) {
    const fs::path first = shard({1, 1}, {passing("a", "13.0")});
    fs::create_directory_symlink(first, temp.path() / "link");
    for (const fs::path& place : {first, first / "", first / "inner", temp.path() / "link"}) {
        out = place;
        EXPECT_THAT(refusal({first}), HasSubstr("written into the shard")) << place;
    }
}

TEST_F(Merge, KeepsFieldsThatItDoesNotKnow) {
    const fs::path first = shard({1, 1}, {wrong("a", "13.0")});
    const auto names = {"results.jsonl", "findings.jsonl", "run.json"};
    for (const char* name : names) {
        write_file(first / name, read_file(first / name).insert(1, R"("later":"kept",)"));
    }
    merge_runs({first}, out);
    for (const char* name : names) EXPECT_THAT(read_file(out / name), HasSubstr("kept")) << name;
    EXPECT_EQ(read_run(out).results.size(), 1U);
}

TEST_F(Merge, CampaignsShareFindingsAndKeepEveryRepro) {
    kind = "fuzz";
    const Exhibit exhibit{.repro = "repro/1/reduced.cu"};
    const auto campaign = [&](unsigned index, const Result& cell) {
        const fs::path folder = temp.path() / fmt::format("shard-{}/repro/1", index);
        create_folders(folder);
        write_file(folder / "reduced.cu", cell.case_name);
        write_file(folder / "notes.txt", cell.case_name);
        create_folders(folder / "../../doubts");
        write_file(folder / "../../doubts" / cell.case_name, "doubtful");
        return shard({index, 3}, {cell});
    };
    const std::vector<fs::path> shards{
        campaign(1, crashing("seed-1", "13.0", &exhibit)),
        campaign(2, failing(passing("seed-2", "13.0"), Verdict::wrong_result, "other", &exhibit)),
        campaign(3, crashing("seed-3", "13.0", &exhibit))};
    merge_runs(shards, out);
    merge_runs(shards, out);

    const RunRecord run = read_run(out);
    const std::vector<Finding> findings = group_findings(run.results);
    ASSERT_EQ(findings.size(), 2U);
    EXPECT_EQ(findings[0].cells.size(), 2U);
    for (const Finding& finding : findings) {
        const fs::path repro = out / finding.example->failure->exhibit->repro;
        EXPECT_EQ(read_file(repro), finding.example->case_name);
        EXPECT_EQ(read_file(repro.parent_path() / "notes.txt"), finding.example->case_name);
    }
    EXPECT_EQ(read_file(out / "from-shard-3/repro/1/reduced.cu"), "seed-3");
    EXPECT_EQ(read_file(out / "doubts/seed-2"), "doubtful");
}

}  // namespace
}  // namespace miscue::test
