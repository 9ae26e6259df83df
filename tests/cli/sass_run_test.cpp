// `miscue run` with no GPU, on the installed nvcc's machine code.
#include "tests/cli/real_machine.hpp"

namespace miscue::test {
namespace {

using testing::HasSubstr;

class RunWithoutGpu : public WithNvcc<Sandbox> {
protected:
    RunWithoutGpu() { variables["CUDA_VISIBLE_DEVICES"] = ""; }

    [[nodiscard]] ProcessResult run(const std::string& name, Words more) const {
        if (std::ranges::count(more, "--arch") == 0) more.insert(more.end(), {"--arch", "sm_90"});
        more.insert(more.begin(),
                    {"run", "--toolkit", nvcc, "--filter", name, "--profile", "default"});
        return miscue(more);
    }

    /// By profile and arch: the engine and the verdict.
    [[nodiscard]] std::map<std::string, std::string> cells() const {
        std::map<std::string, std::string> found;
        for (const Json& cell : lines_of("results.jsonl")) {
            found[join({cell["profile"], cell["arch"]}, " ")] =
                join({cell["engine"], cell["verdict"]}, " ");
        }
        return found;
    }

    const std::string right = "struct_split/original";
};

using CellsByPlace = std::map<std::string, std::string>;

TEST_F(RunWithoutGpu, OrNvdisasmPtxIsRunAndTheRunSaysHowToGetIt) {
    const ProcessResult result = run(right, {});
    ASSERT_THAT(result, exits_with(0));
    EXPECT_EQ(cell_of(right)["engine"], "ptx");
    EXPECT_THAT(result.output, HasSubstr("`miscue toolkits install nvdisasm`"));
    EXPECT_THAT(run(right, {"--require-engine", "sass"}), exits_with(3));
    EXPECT_THAT(run(right, {"--engine", "sass"}), exits_with(3));
    EXPECT_THAT(cell_of(right)["reason"], HasSubstr("there is no nvdisasm"));
}

TEST_F(RunWithoutGpu, WhatSassCannotRunFallsBackToPtxUnlessSassWasAskedFor) {
    write_file(root / "nvdisasm",
               "#!/bin/sh\n[ $1 != --version ] || exec echo ', V99.0'\n"
               "echo 'nvdisasm fatal : too new' >&2\nexit 1\n");
    fs::permissions(root / "nvdisasm", fs::perms::owner_all);
    variables["MISCUE_NVDISASM"] = root / "nvdisasm";
    ASSERT_THAT(run(right, {"--profile", "ptxas-O0"}), exits_with(0));
    EXPECT_EQ(cells(), (CellsByPlace{{"default sm_90", "ptx pass"},
                                     {"ptxas-O0 sm_90", "sass unsupported"}}));
    for (const Json& cell : lines_of("results.jsonl")) {
        EXPECT_THAT(cell["reason"], HasSubstr("too new"));
    }
    EXPECT_THAT(run(right, {"--engine", "sass"}), exits_with(3));
    EXPECT_EQ(cell_of(right)["verdict"], "unsupported");
}

using RunOnSass = WithNvdisasm<RunWithoutGpu>;

TEST_F(RunOnSass, AutoTakesItAndSaysWhichArchsNoGpuVouchesFor) {
    const ProcessResult result =
        run(right, {"--profile", "ptxas-O1", "--arch", "sm_90", "--arch", "sm_86"});
    ASSERT_THAT(result, exits_with(0));
    EXPECT_EQ(count_by("engine"), (Counts{{"sass", 4}}));
    EXPECT_EQ(count_by("reason"), (Counts{{"", 2}, {"not checked against hardware", 2}}));
    EXPECT_THAT(result.output, HasSubstr("; sm_86 not checked against hardware"));
}

class KnownFaultsOnSass : public RunOnSass {
protected:
    void SetUp() override {
        RunOnSass::SetUp();
        if (!IsSkipped() && nvcc_version(nvcc) != "13.0.88") {
            GTEST_SKIP() << "the faults are on record for nvcc 13.0.88";
        }
    }

    const std::string of_ptxas =
        "shared_minmax/i16-abs-packed-ragged-block64-butterfly-if-exit-static-argmin";
    const std::string of_cicc = "reinterpret/fields-i32x4-beside_u8-lane_all-negate-local";
};

TEST_F(KnownFaultsOnSass, WhatAGpuShowedIsExpectedAndElseIsPtxass) {
    const ProcessResult expected = run(of_ptxas, {});
    ASSERT_THAT(expected, exits_with(0));
    EXPECT_EQ(cells(), (CellsByPlace{{"default sm_90", "sass expected-failure"}}));
    EXPECT_THAT(expected.output, HasSubstr("the known ptxas fault `negate16-does-not-wrap`"));

    ASSERT_THAT(run(of_ptxas, {"--known-faults", "report"}), exits_with(1));
    EXPECT_EQ(cell_of(of_ptxas)["blame"], "ptxas");
    EXPECT_EQ(cell_of(of_ptxas)["confirmation"], "confirmed");
}

TEST_F(KnownFaultsOnSass, AnUncheckedModelAccusesNobodyButHidesNoFaultOfCicc) {
    ASSERT_THAT(run(of_ptxas, {"--arch", "sm_75", "--known-faults", "report"}), exits_with(1));
    EXPECT_EQ(cell_of(of_ptxas)["blame"], "undecided");
    EXPECT_THAT(cell_of(of_ptxas)["reason"], HasSubstr("not checked against hardware"));

    ASSERT_THAT(run(of_cicc, {"--arch", "sm_75", "--known-faults", "report"}), exits_with(1));
    EXPECT_EQ(cell_of(of_cicc)["blame"], "cicc");
    ASSERT_THAT(run(of_cicc, {"--arch", "sm_75", "--profile", "ptxas-O1"}), exits_with(0));
    EXPECT_EQ(count_by("verdict"), (Counts{{"expected-failure", 2}}));
}

}  // namespace
}  // namespace miscue::test
