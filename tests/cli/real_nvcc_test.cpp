// What miscue assumes about nvcc, held against the installed one. The GPU is the fake.
#include <set>

#include "tests/cli/real_machine.hpp"

namespace miscue::test {
namespace {

using testing::HasSubstr;
using RealNvcc = WithNvcc<FakeMachine>;

TEST_F(RealNvcc, BuildsEveryProfile) {
    ASSERT_THAT(miscue({"run", "--toolkit", nvcc, "--suite", "full", "--arch", "sm_90", "--filter",
                        names[0]}),
                exits_with(0));
    std::map<std::string, std::string> codes;
    for (const Json& cell : lines_of("results.jsonl")) {
        if (cell["verdict"] == "pass") {
            codes[cell["profile"]] = cell["code"];
        } else {
            EXPECT_EQ(cell["verdict"], "unsupported");
            EXPECT_THAT(cell["profile"].get<std::string>(), testing::AnyOf("dlto", "fast-compile"));
        }
    }
    EXPECT_NE(codes.at("default"), codes.at("debug"));
    EXPECT_NE(codes.at("default"), codes.at("ptxas-O0"));
}

TEST_F(RealNvcc, MachineCodeThatDepartsFromRightPtxIsPtxass) {
    variables["FAKE_GPU_BEHAVIOUR"] = "wrong-if-optimised";
    ASSERT_THAT(run({"--toolkit", nvcc, "--filter", names[0], "--profile", "rdc"}), exits_with(1));
    EXPECT_EQ(cell_of(names[0])["confirmation"], "confirmed");
    EXPECT_EQ(cell_of(names[0])["blame"], "ptxas");
}

TEST_F(RealNvcc, AGpuThatGetsEverythingWrongConvictsNoCompiler) {
    variables["FAKE_GPU_BEHAVIOUR"] = "idle";
    ASSERT_THAT(run({"--toolkit", nvcc, "--filter", names[0]}), exits_with(1));
    EXPECT_EQ(cell_of(names[0])["blame"], "undecided");
}

TEST_F(RealNvcc, FlagsThatAWrapperAddsAreInTheCacheKey) {
    write_file(root / "nvcc", "#!/bin/sh\nexec " + shell_command({nvcc}) + " $(cat " +
                                  shell_command({root / "site"}) + ") \"$@\"\n");
    fs::permissions(root / "nvcc", fs::perms::owner_all);
    std::set<std::string> codes;
    for (const char* added : {"", "-Xptxas -O0"}) {
        write_file(root / "site", added);
        ASSERT_THAT(run({"--toolkit", root / "nvcc", "--filter", names[0]}), exits_with(0));
        codes.insert(cell_of(names[0])["code"]);
    }
    EXPECT_EQ(codes.size(), 2U);
}

TEST_F(RealNvcc, AProfileThatNoToolkitTakesIsBadInput) {
    for (const std::string flags :
         {"'-Xptxas', '--opt-levle=1'", "'-maxrregcount=abc'", "'lineinfo'", "'-I'"}) {
        write_file(root / "miscue.toml", "[profile.mine]\nflags = [" + flags + "]");
        const ProcessResult result =
            miscue({"run", "--toolkit", nvcc, "--arch", "sm_90", "--filter", names[0]});
        EXPECT_THAT(result, exits_with(2)) << flags;
        EXPECT_THAT(result.output, HasSubstr("--> miscue.toml:2"));
    }
}

TEST_F(RealNvcc, AFailureUnderLinkTimeOptimisationIsConfirmedToo) {
    variables["FAKE_GPU_BEHAVIOUR"] = "wrong";
    const ProcessResult result =
        run({"--toolkit", nvcc, "--filter", names[0], "--profile", "dlto"});
    const Json cell = cell_of(names[0]);
    if (cell["verdict"] == "unsupported") GTEST_SKIP() << cell["reason"];
    EXPECT_EQ(cell["confirmation"], "confirmed") << result.output;
    EXPECT_EQ(cell["blame"], "undecided");
}

TEST_F(RealNvcc, SimulatesIdenticalPtxOnceAndSaysThatPtxasWasNotTested) {
    variables["FAKE_GPUS"] = "";
    const ProcessResult result =
        run({"--toolkit", nvcc, "--filter", names[0], "--arch", "sm_80", "--arch", "sm_90",
             "--profile", "default", "--profile", "ptxas-O1"});
    ASSERT_THAT(result, exits_with(0));
    EXPECT_EQ(count_by("verdict"), (Counts{{"pass", 2}, {"not-run", 2}}));
    EXPECT_EQ(Json::parse(read_file(root / "miscue-out/run.json"))["costs"]["launches"], 1);
    EXPECT_THAT(result.output, HasSubstr("ptxas was not tested"));
    EXPECT_THAT(result.output, HasSubstr("(6 compiles"));
}

TEST_F(RealNvcc, AHeaderThatAProfileIncludesIsWatched) {
    write_file(root / "extra.h", "\n");
    write_file(root / "miscue.toml",
               "[profile.mine]\nflags = ['-include', '" + root.string() + "/extra.h']");
    const Words flags{"--toolkit", nvcc, "--filter", names[0], "--profile", "mine"};
    ASSERT_THAT(run(flags), exits_with(0));
    EXPECT_THAT(run(flags).output, HasSubstr("(0 compiles"));
    write_file(root / "extra.h", "#error edited\n");
    EXPECT_THAT(run(flags).output, HasSubstr("#error edited"));
}

TEST_F(RealNvcc, ExecutesNothingFromOurFoldersOrEnvironment) {
    const fs::path unsafe = root / ("$(touch " + root.string() + "/executed)");
    create_folders(unsafe);
    variables["TMPDIR"] = unsafe;
    variables["NVCC_APPEND_FLAGS"] = "--no-such-flag";
    Command in_unsafe_folder =
        command(run_arguments({"--toolkit", nvcc, "--filter", names[0], "--cache-dir", unsafe}));
    in_unsafe_folder.folder = unsafe;
    EXPECT_THAT(run_process(in_unsafe_folder, Seconds(300)), exits_with(0));
    EXPECT_FALSE(fs::exists(root / "executed"));
}

}  // namespace
}  // namespace miscue::test
