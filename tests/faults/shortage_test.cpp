// Full disks and too little memory.
#include "tests/faults/troubled.hpp"

namespace miscue::test {
namespace {

using Shortage = EveryCommand;

TEST_F(Shortage, AFullTemporaryFolderIsNoCrashOfNvcc) {
    if (!can_mount()) GTEST_SKIP() << no_mounts;
    set_rules({"fill-disk"});
    for (const char* options : {"size=2m", "size=20m", "nr_inodes=40"}) {
        for (const Words& arguments : every_command()) {
            SCOPED_TRACE(fmt::format("{} with {}", arguments[0], options));
            expect_setup_error(mounting(disk("tmp", options) + "\"$@\"", arguments), "is full");
        }
    }
}

TEST_F(Shortage, PartOfACubinFromAFullDiskIsNeitherACrashNorCached) {
    if (!can_mount()) GTEST_SKIP() << no_mounts;
    set_rules({"cut-output -cubin"});
    expect_setup_error(mounting(disk("tmp", "size=20m") + "\"$@\"", run_arguments()), "is full");
    set_rules({});
    EXPECT_THAT(run(), exits_with(0));
}

TEST_F(Shortage, PartOfACubinWithNoSuchExcuseIsACrashOfThisRunAlone) {
    set_rules({"cut-output -cubin " + kernels[0]});
    ASSERT_THAT(run(), exits_with(1));
    EXPECT_EQ(cell_of(names[0])["verdict"], "compiler-crash");
    set_rules({});
    EXPECT_THAT(run(), exits_with(0));
}

TEST_F(Shortage, AFullOutputFolderKeepsWholeLinesAndPassesForNoRun) {
    if (!can_mount()) GTEST_SKIP() << no_mounts;
    const Words three{"--profile", "default", "--profile", "debug", "--profile", "rdc"};
    Words arguments = run_arguments(three);
    arguments.insert(arguments.end(), {"--out", "small"});
    const std::string then_keep = "\"$@\"; status=$?; cp -r small miscue-out; exit $status";
    expect_setup_error(mounting(disk("small", "size=4k") + then_keep, arguments),
                       "results.jsonl`: No space left");
    const Counts kept = count_by("verdict");
    ASSERT_THAT(kept, testing::ElementsAre(testing::Key("pass")));
    EXPECT_GT(kept.at("pass"), 5);
    EXPECT_THAT(miscue({"report", "miscue-out"}).output, testing::HasSubstr("did not finish"));
}

TEST_F(Shortage, AFullOutputFolderIsNoSuccessOfAScanOrACampaign) {
    if (!can_mount()) GTEST_SKIP() << no_mounts;
    for (const auto& [arguments, out] : {std::pair(scan(), "miscue-out"), {fuzz(), "campaign"}}) {
        SCOPED_TRACE(arguments[0]);
        expect_setup_error(mounting(disk(out, "size=4k") + "\"$@\"", arguments), "No space left");
    }
}

TEST_F(Shortage, ACompilerThatIsKilledIsNotBlamed) {
    for (const auto& [rule, cause] : {std::pair("killed", "SIGKILL"),
                                      {"killed-silently", "SIGKILL"},
                                      {"kill-nvcc", "SIGKILL"},
                                      {"bad-alloc", "bad_alloc"}}) {
        set_rules({rule});
        for (const Words& arguments : every_command()) {
            SCOPED_TRACE(fmt::format("{} with {}", arguments[0], rule));
            expect_setup_error(miscue(arguments), cause);
        }
    }
}

TEST_F(Shortage, ACompilerThatIsKilledOnceCostsNothing) {
    set_rules({"killed-once " + kernels[4]});
    EXPECT_THAT(run(), exits_with(0));
    EXPECT_TRUE(fs::exists(toolkit / "killed"));
    EXPECT_EQ(count_by("verdict"), (Counts{{"pass", case_count}}));
}

TEST_F(Shortage, ACrashUnderATightUlimitIsNotBlamed) {
    set_rules({"crash"});
    for (const char* limit : {"-v 4000000", "-s 1024"}) {
        for (Words arguments : every_command()) {
            SCOPED_TRACE(fmt::format("{} with {}", arguments[0], limit));
            // Each thread reserves address space.
            arguments.insert(arguments.begin() + 1, {"-j", "2"});
            expect_setup_error(script(fmt::format("ulimit {}; \"$@\"", limit), arguments),
                               "(ulimit)");
        }
    }
}

TEST_F(Shortage, WithoutOneTheSameCrashIsNvccs) {
    set_rules({"crash app"});
    for (const Words& arguments : {check(), bisect(), scan()}) {
        EXPECT_THAT(miscue(arguments), exits_with(1)) << arguments[0];
    }
}

}  // namespace
}  // namespace miscue::test
