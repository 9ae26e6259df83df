#include <set>

#include "tests/cli/verdicts.hpp"

namespace miscue::test {
namespace {

class Shards : public FakeMachine {
protected:
    [[nodiscard]] Json record_in(const std::string& folder) const {
        return Json::parse(read_file(root / folder / "run.json"));
    }

    [[nodiscard]] ProcessResult run_matrix(Words more, const Words& profiles) const {
        for (const std::string& name : profiles) more.insert(more.end(), {"--profile", name});
        return run(more);
    }

    const Words profiles{"default", "ptxas-O0", "debug", "no-fmad", "rdc", "fast-math", "regs-24"};
};

TEST_F(Shards, CoverEachCellOnceEvenlyAndShareNoFrontStep) {
    ASSERT_THAT(run_matrix({"--out", "whole"}, profiles), exits_with(0));
    const int fronts = builds("-ptx unit.cu");
    Words all;
    std::set<std::size_t> sizes;
    for (const std::string shard : {"1", "2", "3"}) {
        ASSERT_THAT(run_matrix({"--shard", shard + "/3", "--cache-dir", shard}, profiles),
                    exits_with(0));
        const Words part = verdicts_in(root / "miscue-out");
        all.insert(all.end(), part.begin(), part.end());
        sizes.insert(part.size());
        EXPECT_EQ(record_in("miscue-out")["planned_cells"], part.size());
        EXPECT_EQ(record_in("miscue-out")["selection"], record_in("whole")["selection"]);
    }
    std::ranges::sort(all);
    EXPECT_EQ(all, verdicts_in(root / "whole"));
    EXPECT_LE(*sizes.rbegin() - *sizes.begin(), 8U);
    EXPECT_EQ(builds("-ptx unit.cu"), 2 * fronts);
}

TEST_F(Shards, DoNotDependOnOrderJobsEngineOrTheToolkitsPlace) {
    ASSERT_THAT(run_matrix({"--shard", "2/3", "-j", "1"}, profiles), exits_with(0));
    const auto cells = [&] { return std::pair(count_by("case"), count_by("profile")); };
    const auto first = cells();
    const Json selection = record_in("miscue-out")["selection"];

    fs::rename(toolkit, root / "moved");
    variables["FAKE_GPUS"] = "";
    // The fake's PTX cannot be simulated, which does not make one shard's run void.
    ASSERT_THAT(run_matrix({"--shard", "2/3", "-j", "3", "--toolkit", root / "moved"},
                           {profiles.rbegin(), profiles.rend()}),
                exits_with(0));
    EXPECT_EQ(cells(), first);
    EXPECT_EQ(record_in("miscue-out")["selection"], selection);

    EXPECT_THAT(run({"--shard", "1/3", "--toolkit", root / "moved", "--engine", "gpu"}),
                exits_with(3));
    EXPECT_NE(record_in("miscue-out")["selection"], selection);
}

TEST_F(Shards, AnEmptyOneMergesWithTheOthers) {
    for (const std::string shard : {"1", "2", "3"}) {
        ASSERT_THAT(run({"--shard", shard + "/3", "--out", shard}), exits_with(0));
    }
    EXPECT_EQ(record_in("3")["cells"], 0);
    ASSERT_THAT(miscue({"merge", "1", "2", "3"}), exits_with(0));
    EXPECT_EQ(count_by("verdict"), (Counts{{"pass", case_count}}));
}

TEST_F(Shards, OnlyAWholeRunGoesIntoTheHistory) {
    ASSERT_THAT(run({"--shard", "1/2", "--history", "past.db"}), exits_with(0));
    EXPECT_FALSE(fs::exists(root / "past.db"));
    ASSERT_THAT(run({"--history", "past.db"}), exits_with(0));
    EXPECT_THAT(miscue({"history", "--history", "past.db"}).output, testing::HasSubstr("13.0.1"));

    write_file(root / "past.db", "This is no database, and it is long enough to have been one.");
    const int launches = driver_events("launch");
    EXPECT_THAT(run({"--history", "past.db"}), exits_with(2));
    EXPECT_EQ(driver_events("launch"), launches);
}

}  // namespace
}  // namespace miscue::test
