#include "runner/matrix/toolkit.hpp"
#include "tests/cli/real_machine.hpp"

namespace miscue::test {
namespace {

using testing::HasSubstr;
using testing::IsEmpty;

class Fuzz : public WithNvcc<Sandbox> {
protected:
    [[nodiscard]] ProcessResult fuzz(const Words& more) const {
        Words arguments{"fuzz", "--toolkit", nvcc, "--engine", "ptx", "--arch", "sm_90"};
        arguments.insert(arguments.end(), more.begin(), more.end());
        return miscue(arguments);
    }

    [[nodiscard]] Json ledger(const std::string& folder = "miscue-out") const {
        return Json::parse(read_file(root / folder / "campaign.json"));
    }

    /// A fault that only the campaign's own builds have, so that `check` does not see it.
    void plant(const std::string& pattern, const std::string& replacement) {
        fs::copy_file(build_folder() / "bin/planting_nvcc", root / "nvcc");
        write_file(root / "plant", join({nvcc, pattern, replacement}, "\n"));
        nvcc = root / "nvcc";
    }
};

TEST_F(Fuzz, FindsAndReducesARealFaultThatCheckBlamesAlike) {
    if (nvcc_version(nvcc) != "13.0.88") GTEST_SKIP() << "the fault is on record for 13.0.88";
    const Words one_batch{"--seed", "1", "--shard", "11/11", "--programs", "1056"};
    const ProcessResult first = fuzz(one_batch);
    ASSERT_THAT(first, exits_with(1));
    const Json finding = lines_of("findings.jsonl").at(0);
    EXPECT_EQ(finding["blame"], "cicc");
    EXPECT_EQ(finding["confirmation"], "confirmed");
    EXPECT_LE(ledger()["specimens"][0]["features"].size(), 5);
    EXPECT_THAT(miscue({"check", root / "miscue-out" / finding["repro"].get<std::string>(),
                        "--toolkit", nvcc, "--", "-arch=sm_90"})
                    .output,
                HasSubstr("blame: cicc"));

    const ProcessResult resumed = fuzz(one_batch);
    EXPECT_THAT(resumed, exits_with(1));
    EXPECT_THAT(resumed.output, HasSubstr("resuming seed 1"));
    EXPECT_EQ(lines_of("findings.jsonl").at(0), finding);
    EXPECT_EQ(ledger()["counts"]["kernels"], 96);
}

TEST_F(Fuzz, AccusesNobodyOfAWrongResultThatCheckDoesNotSee) {
    plant(R"(st\.global\.u32(\s+\[[^\]]+\]), %r\d+;)", "st.global.u32$1, 12345;");
    const ProcessResult result = fuzz({"--seed", "2", "--programs", "2"});
    EXPECT_THAT(result, exits_with(3));
    EXPECT_THAT(result.output, HasSubstr("is no finding"));
    EXPECT_THAT(lines_of("findings.jsonl"), IsEmpty());
    EXPECT_FALSE(fs::is_empty(root / "miscue-out/doubts"));
}

TEST_F(Fuzz, ShardsTryOtherProgramsAndMerge) {
    ASSERT_THAT(fuzz({"--seed", "3", "--programs", "100", "--shard", "1/2", "--out", "a"}),
                exits_with(0));
    ASSERT_THAT(fuzz({"--seed", "3", "--programs", "100", "--shard", "2/2", "--out", "b"}),
                exits_with(0));
    EXPECT_EQ(ledger("a")["counts"]["kernels"], 96);
    EXPECT_EQ(ledger("b")["counts"]["kernels"], 4);
    // A resumption need not repeat the seed.
    ASSERT_THAT(fuzz({"--programs", "100", "--shard", "2/2", "--out", "b"}), exits_with(0));
    EXPECT_THAT(miscue({"merge", "a", "b", "--out", "miscue-out"}), exits_with(0));
    EXPECT_EQ(count_by("verdict"), (Counts{{"pass", 2}}));
}

TEST_F(Fuzz, LeavesAnotherCampaignsFolderAlone) {
    ASSERT_THAT(fuzz({"--seed", "3", "--programs", "2"}), exits_with(0));
    const std::string results = read_file(root / "miscue-out/results.jsonl");
    EXPECT_THAT(fuzz({"--seed", "4"}).output, HasSubstr("holds a campaign with the seed 3"));
    EXPECT_THAT(fuzz({"--profile", "cicc-O1"}), exits_with(2));
    EXPECT_EQ(read_file(root / "miscue-out/results.jsonl"), results);
}

TEST_F(Fuzz, RefusesALedgerThatNamesAColumnWhichItLacks) {
    ASSERT_THAT(fuzz({"--seed", "3", "--programs", "2"}), exits_with(0));
    Json damaged = ledger();
    damaged["counts"]["passed"]["9.9:default:sm_90"] = 1;
    write_file(root / "miscue-out/campaign.json", damaged.dump());
    const ProcessResult result = fuzz({"--programs", "2"});
    EXPECT_THAT(result, exits_with(2));
    EXPECT_THAT(result.output, HasSubstr("unknown column `9.9:default:sm_90`"));
}

TEST_F(Fuzz, TakesUpABatchThatTheDeadlineCutShort) {
    const ProcessResult hurried = fuzz({"--seed", "3", "--programs", "96", "--time", "1"});
    ASSERT_THAT(hurried, testing::AnyOf(exits_with(3), exits_with(0)));
    ASSERT_THAT(fuzz({"--programs", "96"}), exits_with(0));
    EXPECT_EQ(ledger()["counts"]["kernels"], 96);
    EXPECT_THAT(ledger()["open_batches"], IsEmpty());
}

TEST_F(Fuzz, GoesOnWithinABatchWhenAskedForMorePrograms) {
    ASSERT_THAT(fuzz({"--seed", "3", "--programs", "2"}), exits_with(0));
    ASSERT_THAT(fuzz({"--programs", "5"}), exits_with(0));
    EXPECT_EQ(ledger()["counts"]["kernels"], 5);
}

TEST_F(Fuzz, RefusesWhatItCannotJudge) {
    EXPECT_THAT(fuzz({"--profile", "fast-math"}), exits_with(2));
    EXPECT_THAT(fuzz({"--profile", "ptxas-O1"}), exits_with(3));
    EXPECT_THAT(fuzz({"--require-engine", "gpu"}), exits_with(3));
}

TEST_F(Fuzz, PrintsTheProgramOfASeed) {
    const ProcessResult printed = miscue({"fuzz", "--print", "5", "--without", "loop,branch"});
    ASSERT_THAT(printed, exits_with(0));
    EXPECT_THAT(printed.output, HasSubstr("seed 5, language version"));
    EXPECT_THAT(printed.output, HasSubstr("Without: branch loop"));
}

}  // namespace
}  // namespace miscue::test
