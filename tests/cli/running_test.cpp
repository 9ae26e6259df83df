// Kernels and drivers that misbehave, and the choice of engine.
#include "tests/cli/sandbox.hpp"

namespace miscue::test {
namespace {

using testing::HasSubstr;
using Running = FakeMachine;

TEST_F(Running, OneContextServesEveryCell) {
    ASSERT_THAT(run({"--profile", "default", "--profile", "debug", "--profile", "rdc"}),
                exits_with(0));
    EXPECT_EQ(driver_events("context"), 1);
    EXPECT_EQ(driver_events("launch"), 3 * case_count);
}

TEST_F(Running, AWrongResultIsRepeatedConfirmedAndExplained) {
    set_rules({"lie:wrong " + kernels[0]});
    const ProcessResult result = run();
    ASSERT_THAT(result, exits_with(1));
    const Json cell = cell_of(names[0]);
    EXPECT_EQ(cell["verdict"], "wrong-result");
    EXPECT_EQ(cell["confirmation"], "confirmed");
    EXPECT_EQ(driver_events("launch " + kernels[0]), 5);  // Three times, alone, and with -G.
    EXPECT_EQ(builds("-cubin unit.cu"), 1);
    EXPECT_THAT(
        result.output,
        HasSubstr("out[0].x: expected -0.12416587 (0xbdfe4aad), actual -0.12416586 (0xbdfe4aac)\n"
                  "      from member 0 of records[0] = (-0.12416587, "));
    EXPECT_THAT(result.output, HasSubstr("8/9 FAIL"));
}

TEST_F(Running, TheCommandOfAFindingReproducesIt) {
    set_rules({"lie:wrong " + kernels[5]});
    ASSERT_THAT(run({"--out", "it's $(here)"}), exits_with(1));
    const std::string before = read_file(root / "it's $(here)/results.jsonl");
    const std::string again =
        Json::parse(read_file(root / "it's $(here)/findings.jsonl"))["command"];
    program = "/bin/sh";
    EXPECT_THAT(miscue({"-c", again}), exits_with(1));
    EXPECT_EQ(count_lines(root / "it's $(here)/rerun/results.jsonl"), 1);
    EXPECT_EQ(read_file(root / "it's $(here)/results.jsonl"), before);
}

TEST_F(Running, AFailureThatNeedsTheBatchSaysSo) {
    set_rules({"lie:wrong " + kernels[2] + " " + kernels[3]});
    const ProcessResult result = run();
    ASSERT_THAT(result, exits_with(1));
    EXPECT_EQ(cell_of(names[2])["confirmation"], "batch-only");
    EXPECT_THAT(result.output, HasSubstr("shows only in the batch"));
}

class KnownFaults : public FakeMachine {
protected:
    KnownFaults() {
        const fs::path path = root / "install/share/miscue/cases/manifest.json";
        Json manifest = Json::parse(read_file(path));
        manifest["known_faults"].push_back({{"fault", "toy"},
                                            {"blame", "ptxas"},
                                            {"cause", ""},
                                            {"engines", {"gpu"}},
                                            {"cases", {names[1]}},
                                            {"toolkits", {"13.0.1"}},
                                            {"archs", {"sm_90"}},
                                            {"profiles", {"default"}}});
        write_file(path, manifest.dump());
    }
};

TEST_F(KnownFaults, AreExpectedOnlyWhereTheyAreOnRecord) {
    set_rules({"lie:wrong " + kernels[1]});
    const ProcessResult result = run();
    ASSERT_THAT(result, exits_with(0));
    EXPECT_EQ(cell_of(names[1])["verdict"], "expected-failure");
    EXPECT_THAT(result.output, HasSubstr("8/9 known"));
    EXPECT_THAT(result.output, HasSubstr("wrong-result through the known ptxas fault `toy`"));

    for (const Words& elsewhere :
         {Words{"--profile", "debug"}, Words{"--known-faults", "report"}}) {
        ASSERT_THAT(run(elsewhere), exits_with(1));
        EXPECT_EQ(cell_of(names[1])["verdict"], "wrong-result");
    }
}

TEST_F(KnownFaults, MaskNeitherAPassNorAnotherFailure) {
    ASSERT_THAT(run(), exits_with(1));
    EXPECT_EQ(cell_of(names[1])["signature"], "unexpected-pass:toy");
    set_rules({"lie:fault " + kernels[1]});
    ASSERT_THAT(run({"--cache-dir", "fresh"}), exits_with(1));
    EXPECT_EQ(cell_of(names[1])["verdict"], "runtime-fault");
}

struct Misbehaviour {
    const char* behaviour;
    const char* verdict;
    const char* reason;
    int exit_status;
};

class OneCell : public FakeMachine, public testing::WithParamInterface<Misbehaviour> {};

TEST_P(OneCell, IsAllThatItCosts) {
    set_rules({std::string("lie:") + GetParam().behaviour + " " + kernels[4]});
    ASSERT_THAT(run({"--launch-timeout", "1"}), exits_with(GetParam().exit_status));
    EXPECT_EQ(count_by("verdict"), (Counts{{GetParam().verdict, 1}, {"pass", case_count - 1}}));
    EXPECT_THAT(cell_of(names[4])["reason"].get<std::string>(), HasSubstr(GetParam().reason));
}

INSTANTIATE_TEST_SUITE_P(Running, OneCell,
                         testing::Values(Misbehaviour{"idle", "wrong-result", "differ", 1},
                                         Misbehaviour{"flaky", "flaky", "passed on run 2", 1},
                                         Misbehaviour{"stray", "runtime-fault", "guard zone", 1},
                                         Misbehaviour{"fault", "runtime-fault", "(700)", 1},
                                         Misbehaviour{"abort", "runtime-fault", "SIGABRT", 1},
                                         Misbehaviour{"hang", "timeout", "did not end within 1 s",
                                                      1},
                                         Misbehaviour{"ecc", "not-run", "(214)", 3},
                                         Misbehaviour{"unloadable", "not-run", "(200)", 3}),
                         [](const auto& named) { return named.param.behaviour; });

TEST_F(Running, EachGpuHasAWorkerAndRunsWhatFitsIt) {
    variables["FAKE_GPUS"] = "86 90";
    ASSERT_THAT(run({"--arch", "sm_80", "--arch", "sm_90", "--arch", "sm_75", "--engine", "gpu"}),
                exits_with(0));
    EXPECT_EQ(driver_events("context 0"), 1);
    EXPECT_EQ(driver_events("context 1"), 1);
    EXPECT_EQ(count_by("verdict"), (Counts{{"pass", 2 * case_count}, {"not-run", case_count}}));
    EXPECT_EQ(builds("-arch=sm_75 -cubin"), 2);
}

TEST_F(Running, TheDefaultArchsStartWithTheGpus) {
    variables["FAKE_GPUS"] = "80";
    ASSERT_THAT(
        miscue({"run", "--toolkit", toolkit, "--profile", "default", "--require-engine", "gpu"}),
        exits_with(0));
    EXPECT_EQ(count_by("arch"),
              (Counts{{"sm_80", case_count}, {"sm_75", case_count}, {"sm_120", case_count}}));
}

TEST_F(Running, ARunThatHadToSettleFailsOnRequest) {
    const Words two_archs{"--arch", "sm_90", "--arch", "sm_75", "--engine", "gpu"};
    ASSERT_THAT(run(two_archs), exits_with(0));
    Words required = two_archs;
    required.emplace_back("--require-engine");
    const ProcessResult result = run(required);
    EXPECT_THAT(result, exits_with(3));
    EXPECT_THAT(result.output, HasSubstr("9 cells did not run on the required engine `gpu`"));
}

TEST_F(Running, ARunInWhichNothingRanIsNoSuccess) {
    variables["FAKE_GPUS"] = "";
    EXPECT_THAT(run({"--engine", "gpu"}), exits_with(3));
    EXPECT_EQ(count_by("verdict"), (Counts{{"not-run", case_count}}));
    EXPECT_EQ(builds("-cubin"), 2);

    // The fake's PTX is not PTX, and what the simulator cannot read never passes.
    EXPECT_THAT(run(), exits_with(3));
    EXPECT_EQ(count_by("verdict"), (Counts{{"unsupported", case_count}}));
}

TEST_F(Running, AnOldDriverIsNamedAndNotBlamed) {
    variables["FAKE_OLD_DRIVER"] = "1";
    const ProcessResult result = run({"--engine", "gpu"});
    EXPECT_THAT(result, exits_with(3));
    EXPECT_THAT(result.output, HasSubstr("the driver, for CUDA 12, is too old"));
}

TEST_F(Running, DoctorSaysWhatIsThereAndWhatIsMissing) {
    const ProcessResult healthy =
        miscue({"doctor", "--toolkit", toolkit, "--require-engine", "gpu"});
    EXPECT_THAT(healthy, exits_with(0));
    for (const char* part :
         {"13.0.1 at", "host compiler", "for CUDA up to 13.0", "Fake GPU (sm_90)"}) {
        EXPECT_THAT(healthy.output, HasSubstr(part));
    }
    variables["FAKE_GPUS"] = "";
    EXPECT_THAT(miscue({"doctor", "--toolkit", toolkit}), exits_with(0));
    const ProcessResult lacking =
        miscue({"doctor", "--toolkit", toolkit, "--require-engine", "gpu"});
    EXPECT_THAT(lacking, exits_with(3));
    EXPECT_THAT(lacking.output, HasSubstr("help: the `gpu` engine takes an NVIDIA GPU"));
}

}  // namespace
}  // namespace miscue::test
