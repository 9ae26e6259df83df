#include "tests/package/other_program.hpp"

namespace miscue::test {
namespace {

using testing::HasSubstr;
using testing::StartsWith;

/// The fake machine's toolkit is the new one, so its rules plant regressions.
class Nightly : public FakeMachine {
protected:
    Nightly() {
        fs::copy(toolkit, root / "old", fs::copy_options::recursive);
        write_file(root / "old/bin/nvcc.profile", "# Its tools differ.\n");
    }

    [[nodiscard]] ProcessResult nightly(Words more = {}) const {
        more.insert(more.begin(),
                    {"nightly", root / "old", toolkit, "--profile", "default", "--arch", "sm_90"});
        return miscue(more);
    }

    const fs::path out = root / "miscue-out";
};

TEST_F(Nightly, ARegressionIsANoGoUntilTheBaselineAcceptsIt) {
    const ProcessResult clean = nightly();
    EXPECT_THAT(clean, exits_with(0));
    EXPECT_THAT(last_line_of(clean), StartsWith("go for 13.0.1 -> 13.0.1+"));

    set_rules({"crash " + kernels[0]});
    const ProcessResult worse = nightly({"--cache-dir", "cold"});
    EXPECT_THAT(worse, exits_with(1));
    EXPECT_THAT(last_line_of(worse), StartsWith("no-go for"));
    EXPECT_THAT(read_file(out / "summary.md"), HasSubstr("compiler-crash"));
    EXPECT_EQ(count_by("verdict"), (Counts{{"compiler-crash", 1}, {"pass", 2 * case_count - 1}}));
    EXPECT_THAT(miscue({"history"}).output, HasSubstr("nightly"));

    ASSERT_THAT(miscue({"compare", out, "--baseline", "known.toml", "--accept", "reported"}),
                exits_with(0));
    EXPECT_THAT(nightly({"--cache-dir", "cold", "--baseline", "known.toml"}), exits_with(0));
}

TEST_F(Nightly, TroubleWithTheMachineIsNeverAGo) {
    set_rules({"disk-full " + kernels[0]});
    const ProcessResult full = nightly();
    EXPECT_THAT(full, exits_with(3));
    EXPECT_THAT(last_line_of(full), StartsWith("undecided for"));

    set_rules({});
    variables["FAKE_GPUS"] = "";
    EXPECT_THAT(nightly({"--engine", "gpu"}), exits_with(3));
}

TEST_F(Nightly, ItsFolderStillSaysThatAPartDidNotRun) {
    write_file(root / "compile_commands.json", "[]");
    ASSERT_THAT(nightly({"--scan", root}), exits_with(3));
    const ProcessResult again = miscue({"compare", out});
    EXPECT_THAT(again, exits_with(3));
    EXPECT_THAT(last_line_of(again), HasSubstr("no command that compiles a CUDA file"));
    ASSERT_THAT(miscue({"report", out}), exits_with(0));
    EXPECT_THAT(read_file(out / "summary.md"), HasSubstr("Undecided"));
}

TEST_F(Nightly, AToolkitThatCannotBeInstalledReplacesLastNightsAnswer) {
    ASSERT_THAT(nightly(), exits_with(0));
    variables["PATH"] = root / "nothing";
    const ProcessResult result = miscue({"nightly", toolkit, "latest"});
    EXPECT_THAT(result, exits_with(3));
    EXPECT_THAT(last_line_of(result), StartsWith("undecided for"));
    EXPECT_THAT(last_line_of(result), HasSubstr("`micromamba` is not on PATH"));
    EXPECT_THAT(read_file(out / "summary.md"), HasSubstr("micromamba"));
}

TEST_F(Nightly, SaysSoWhenThereIsNothingToMoveTo) {
    const ProcessResult result = miscue({"nightly", toolkit, toolkit});
    EXPECT_THAT(result, exits_with(0));
    EXPECT_THAT(last_line_of(result), HasSubstr("nothing was run"));
    EXPECT_EQ(builds(), 0);
}

TEST_F(Nightly, BadInputIsRefusedBeforeAnyBuild) {
    write_file(root / "bad", "not a database, and = = no TOML\n");
    EXPECT_THAT(miscue({"nightly", toolkit}), exits_with(2));
    for (const Words& more : {Words{"--no-suite"},
                              {"--scan", "gone"},
                              {"gone.cu"},
                              {"--baseline", "bad"},
                              {"--history", "bad"},
                              {"--max-growth", "5"}}) {
        EXPECT_THAT(nightly(more), exits_with(2)) << more[0];
    }
    EXPECT_EQ(builds(), 0);
}

}  // namespace
}  // namespace miscue::test
