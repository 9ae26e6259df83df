// Batching, the cache, and compilers that fail.
#include "tests/cli/sandbox.hpp"

namespace miscue::test {
namespace {

using testing::HasSubstr;
using Building = FakeMachine;

TEST_F(Building, PassesWithOneBuildForEachBatch) {
    const ProcessResult result = run();
    ASSERT_THAT(result, exits_with(0));
    EXPECT_EQ(count_by("verdict"), (Counts{{"pass", case_count}}));
    EXPECT_EQ(builds("-ptx"), 2);
    EXPECT_EQ(builds("kernels=8"), 2);
    const Json cell = cell_of(names[0]);
    for (const auto& [field, value] : Json{{"schema", 1},
                                           {"family", "struct_split"},
                                           {"toolkit", "13.0.1"},
                                           {"profile", "default"},
                                           {"arch", "sm_90"},
                                           {"engine", "gpu"}}
                                          .get<Json::object_t>()) {
        EXPECT_EQ(cell[field], value) << field;
    }
    EXPECT_TRUE(fs::is_empty(root / "tmp"));
}

TEST_F(Building, ProfilesThatDifferOnlyAfterCiccShareIt) {
    ASSERT_THAT(run({"--profile", "default", "--profile", "ptxas-O0", "--profile", "ptxas-O1"}),
                exits_with(0));
    EXPECT_EQ(builds("-ptx unit.cu"), 2);
    EXPECT_EQ(builds("-cubin unit.ptx"), 6);
    EXPECT_EQ(builds("-Xptxas -O0 -cubin"), 2);
}

TEST_F(Building, AFilterDoesNotChangeTheBatch) {
    ASSERT_THAT(run({"--filter", names[3]}), exits_with(0));
    EXPECT_EQ(count_by("case"), (Counts{{names[3], 1}}));
    EXPECT_EQ(builds(), 2);
    EXPECT_EQ(builds("kernels=8"), 2);
}

TEST_F(Building, ASecondRunCompilesNothingAndExecutesEverything) {
    set_rules({"lie:wrong " + kernels[6]});
    ASSERT_THAT(run(), exits_with(1));
    const Counts verdicts = count_by("verdict");
    const int first_builds = builds();
    const int first_launches = driver_events("launch");
    ASSERT_THAT(run(), exits_with(1));
    EXPECT_EQ(count_by("verdict"), verdicts);
    EXPECT_EQ(builds(), first_builds);
    EXPECT_EQ(driver_events("launch"), 2 * first_launches);
}

TEST_F(Building, AnEditedHeaderOrToolOrADamagedEntryIsAMiss) {
    ASSERT_THAT(run(), exits_with(0));
    write_file(toolkit / "header.h", "// edited\n");
    ASSERT_THAT(run(), exits_with(0));
    EXPECT_EQ(builds("-ptx"), 4);

    write_file(toolkit / "bin/nvcc.profile", "PTXAS_FLAGS += -O1\n");
    ASSERT_THAT(run(), exits_with(0));
    EXPECT_EQ(builds("-ptx"), 6);

    for (const auto& entry : fs::recursive_directory_iterator(root / ".cache")) {
        if (entry.is_regular_file()) fs::resize_file(entry, entry.file_size() - 1);
    }
    ASSERT_THAT(run(), exits_with(0));
    EXPECT_EQ(builds("-ptx"), 8);
}

TEST_F(Building, ACacheThatCannotBeWrittenOnlyWarns) {
    write_file(root / "file", "");
    const ProcessResult result = run({"--cache-dir", "file/cache"});
    EXPECT_THAT(result, exits_with(0));
    EXPECT_THAT(result.output, HasSubstr("warning: builds were not cached"));
}

TEST_F(Building, ACrashCostsOnlyTheGuiltyCases) {
    set_rules({"crash " + kernels[3], "crash -cubin " + kernels[7]});
    ASSERT_THAT(run(), exits_with(1));
    EXPECT_EQ(count_by("verdict"), (Counts{{"compiler-crash", 2}, {"pass", case_count - 2}}));
    EXPECT_EQ(cell_of(names[3])["signature"], "compiler-crash:cicc:SIGSEGV");
    EXPECT_EQ(cell_of(names[7])["blame"], "ptxas");
    EXPECT_EQ(cell_of(names[7])["confirmation"], "confirmed");
}

TEST_F(Building, CellsWithOneCrashAreOneFinding) {
    set_rules({"crash " + kernels[1], "crash " + kernels[8]});
    ASSERT_THAT(run({"--profile", "default", "--profile", "debug"}), exits_with(1));
    const std::vector<Json> findings = lines_of("findings.jsonl");
    ASSERT_EQ(findings.size(), 1U);
    EXPECT_EQ(findings[0]["cells"].size(), 4U);
    EXPECT_EQ(findings[0]["blame"], "cicc");
}

TEST_F(Building, ACrashThatNeedsTwoCasesIsNotLostInTheSplit) {
    set_rules({"crash " + kernels[2] + " " + kernels[7]});
    ASSERT_THAT(run(), exits_with(1));
    EXPECT_EQ(count_by("verdict"), (Counts{{"compiler-crash", 1}, {"pass", case_count - 1}}));
    EXPECT_EQ(cell_of(names[7])["confirmation"], "batch-only");
}

TEST_F(Building, ACrashThatDoesNotRepeatIsAWarning) {
    set_rules({"crash-once " + kernels[4]});
    const ProcessResult result = run();
    EXPECT_THAT(result, exits_with(0));
    EXPECT_THAT(result.output, HasSubstr("warning: cicc died by SIGSEGV on the batch"));
}

TEST_F(Building, ARefusalIsNotBlamedOnNvccWithoutAControl) {
    set_rules({"reject " + kernels[5]});
    ASSERT_THAT(run(), exits_with(1));
    const Json cell = cell_of(names[5]);
    EXPECT_EQ(cell["verdict"], "rejected");
    EXPECT_EQ(cell["blame"], "undecided");
    EXPECT_THAT(cell["reason"].get<std::string>(), HasSubstr("expected a \";\""));
}

TEST_F(Building, ASuccessWithoutTheCodeIsNoPass) {
    set_rules({"no-output " + kernels[0], "lie:absent " + kernels[4]});
    ASSERT_THAT(run(), exits_with(1));
    EXPECT_EQ(cell_of(names[0])["verdict"], "compiler-crash");
    EXPECT_THAT(cell_of(names[4])["reason"].get<std::string>(),
                HasSubstr("missing from the cubin"));
    EXPECT_EQ(count_by("verdict")["pass"], case_count - 2);
}

TEST_F(Building, AHangIsKilledWithItsChildren) {
    set_rules({"hang " + kernels[0]});
    ASSERT_THAT(run({"--build-timeout", "2"}), exits_with(1));
    EXPECT_EQ(count_by("verdict"), (Counts{{"timeout", 1}, {"pass", case_count - 1}}));
    const std::string pids = read_file(toolkit / "hanging");
    ASSERT_GE(split(pids, '\n').size(), 2U);
    for (const std::string_view pid : split(pids, '\n'))
        EXPECT_TRUE(is_gone(std::stoi(std::string(pid))));
}

TEST_F(Building, TroubleWithTheMachineIsNoVerdictAndIsNotCached) {
    for (const std::string trouble : {"disk-full -cubin ", "killed "}) {
        fs::remove_all(root / ".cache");
        set_rules({trouble + kernels[0]});
        ASSERT_THAT(run(), exits_with(3));
        EXPECT_EQ(cell_of(names[0])["verdict"], "not-run");
        EXPECT_THAT(lines_of("findings.jsonl"), testing::IsEmpty());
        set_rules({});
        EXPECT_THAT(run(), exits_with(0));
    }
}

TEST_F(Building, NoFailureOutlivesItsRun) {
    set_rules({"crash " + kernels[0], "reject " + kernels[4]});
    ASSERT_THAT(run(), exits_with(1));
    set_rules({});
    EXPECT_THAT(run(), exits_with(0));
}

TEST_F(Building, AShippedProfileThatBuildsNothingIsASetupError) {
    set_rules({"reject -cubin -O0"});
    EXPECT_THAT(run({"--profile", "default", "--profile", "ptxas-O0"}), exits_with(3));
    EXPECT_EQ(count_by("verdict"), (Counts{{"pass", case_count}, {"not-run", case_count}}));
}

TEST_F(Building, AToolkitThatCrashesOnAnythingIsNotBisected) {
    set_rules({"crash"});
    ASSERT_THAT(run(), exits_with(1));
    EXPECT_EQ(count_by("blame"), (Counts{{"undecided", case_count}}));
    EXPECT_EQ(builds("kernels=4"), 0);
}

TEST_F(Building, WhatAToolkitLacksIsUnsupportedWithTheReason) {
    set_rules({"reject -cubin -O2 sm_75"});
    write_file(root / "miscue.toml", "[profile.mine]\nflags = ['-Xptxas', '-O2']");
    ASSERT_THAT(run({"--filter", names[0], "--arch", "sm_90", "--arch", "sm_120", "--arch", "sm_75",
                     "--engine", "gpu", "--profile", "default", "--profile", "fast-compile",
                     "--profile", "dlto", "--profile", "mine"}),
                exits_with(0));
    EXPECT_EQ(count_by("verdict"), (Counts{{"pass", 2}, {"not-run", 1}, {"unsupported", 9}}));
    const fs::path results = root / "miscue-out/results.jsonl";
    EXPECT_EQ(count_lines(results, "Unsupported gpu architecture 'sm_120'"), 4);
    EXPECT_EQ(count_lines(results, "Unknown option '--Ofast-compile=max'"), 2);
    EXPECT_EQ(count_lines(results, "libnvvm.so"), 2);
    EXPECT_EQ(count_lines(results, "refuses even an empty kernel"), 1);
}

TEST_F(Building, NvccSeesNeitherOurEnvironmentNorAnUnsafeFolder) {
    const fs::path unsafe = root / "$(touch executed)";
    create_folders(unsafe);
    variables["TMPDIR"] = unsafe;
    variables["NVCC_APPEND_FLAGS"] = "-G";
    ASSERT_THAT(run(), exits_with(0));
    EXPECT_EQ(builds("injected= folder=/tmp/miscue-"), 4);
}

}  // namespace
}  // namespace miscue::test
