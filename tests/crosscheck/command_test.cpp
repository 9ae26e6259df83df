// `miscue crosscheck` with the installed nvcc and the real simulator. The GPU is the fake.
#include "tests/cli/real_machine.hpp"

namespace miscue::test {
namespace {

using testing::HasSubstr;

class Crosschecking : public WithNvdisasm<WithNvcc<FakeMachine>> {
protected:
    [[nodiscard]] ProcessResult crosscheck(Words more) const {
        more.insert(more.begin(), {"crosscheck", "--toolkit", nvcc});
        return miscue(more);
    }

    [[nodiscard]] Json report() const {
        return Json::parse(read_file(root / "miscue-out/crosscheck.json"));
    }
};

TEST_F(Crosschecking, CountsAgreementsAndRunsNoCubinTwice) {
    write_file(root / "miscue.toml", "[profile.same]\nflags = ['-Xptxas', '-O3']");
    const ProcessResult result =
        crosscheck({"--filter", names[0], "--profile", "default", "--profile", "same", "--json"});
    ASSERT_THAT(result, exits_with(0));
    const Json said = Json::parse(result.output);
    EXPECT_EQ(said["counts"]["agree"], 1);
    EXPECT_EQ(said["repeats"], 1);
    EXPECT_EQ(driver_events("launch"), 1);
    EXPECT_THAT(said["forms"].dump(), HasSubstr("STG"));
}

TEST_F(Crosschecking, ADisagreementIsSavedAndReplaysWithoutAGpu) {
    variables["FAKE_GPU_BEHAVIOUR"] = "wrong";
    ASSERT_THAT(crosscheck({"--filter", names[1], "--profile", "default"}), exits_with(1));
    const Json found = report()["disagreements"].at(0);
    EXPECT_EQ(found["case"], names[1]);
    const fs::path example = root / found["example"].get<std::string>();
    EXPECT_EQ(count_lines(example / "kernel.cu", "__global__"), 1);

    variables["FAKE_GPUS"] = "";
    const ProcessResult replayed = crosscheck({"--replay", "miscue-out"});
    EXPECT_THAT(replayed, exits_with(1));
    EXPECT_THAT(replayed.output, HasSubstr(found["detail"].get<std::string>()));

    fs::resize_file(example / "bytes.bin", 10);
    const ProcessResult damaged = crosscheck({"--replay", example});
    EXPECT_THAT(damaged, exits_with(2));
    EXPECT_THAT(damaged.output, HasSubstr("cannot read the example"));
    EXPECT_THAT(crosscheck({"--replay", "nowhere"}), exits_with(2));
}

TEST_F(Crosschecking, AGpuWhoseResultVariesIsNoWitness) {
    for (const char* behaviour : {"flaky", "leaky"}) {
        variables["FAKE_GPU_BEHAVIOUR"] = behaviour;
        EXPECT_THAT(crosscheck({"--filter", names[0], "--profile", "default"}), exits_with(3));
        EXPECT_EQ(report()["counts"]["not_comparable"], 1) << behaviour;
    }
}

TEST_F(Crosschecking, AGpuThatIsRightExcusesNoLeakOfTheModel) {
    // Without its stores, a kernel gives what was left in shared memory.
    edit_listings("s/STS[. ][^;]*;/NOP ;/");
    const Words flags{"--filter", names[3], "--profile", "default"};
    EXPECT_THAT(crosscheck(flags), exits_with(1));
    EXPECT_EQ(report()["counts"]["disagree"], 1);

    variables["FAKE_GPU_BEHAVIOUR"] = "wrong";
    EXPECT_THAT(crosscheck(flags), exits_with(3));
    EXPECT_THAT(report()["reasons"].dump(), HasSubstr("unwritten shared memory"));
}

TEST_F(Crosschecking, GoesOnAfterAFaultOrAHang) {
    for (const char* behaviour : {"fault", "hang"}) {
        variables["FAKE_GPU_BEHAVIOUR"] = behaviour;
        EXPECT_THAT(crosscheck({"--filter", names[1], "--filter", names[2], "--profile", "default",
                                "--launch-timeout", "0.5"}),
                    exits_with(1));
        EXPECT_EQ(report()["counts"]["disagree"], 2) << behaviour;
    }
}

TEST_F(Crosschecking, WithoutAGpuTheOracleStandsInOnlyIfAsked) {
    variables["FAKE_GPUS"] = "";
    EXPECT_THAT(crosscheck({"--fuzz", "4"}).output, HasSubstr("`--without-gpu`"));
    ASSERT_THAT(crosscheck({"--fuzz", "4", "--without-gpu"}), exits_with(0));
    EXPECT_EQ(report()["launches"], 4);
    EXPECT_EQ(report()["witness"], "the references");
}

TEST_F(Crosschecking, StopsOnTimeAndKillsTheCompiler) {
    set_rules({"hang unit.cu"});
    const ProcessResult result =
        miscue({"crosscheck", "--toolkit", toolkit, "--fuzz", "2", "--time", "3"});
    EXPECT_THAT(result, exits_with(3));
    EXPECT_EQ(report()["not_reached"], 2);
    const std::string hanging = try_read_file(toolkit / "hanging").value_or("");
    for (const std::string_view pid : split(hanging, '\n')) {
        EXPECT_TRUE(is_gone(std::stoi(std::string(pid))));
    }
}

}  // namespace
}  // namespace miscue::test
