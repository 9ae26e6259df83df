// The commands that take a program, on the `sass` engine and with real faults of ptxas.
#include "runner/check/machine.hpp"
#include "tests/cli/real_machine.hpp"

namespace miscue::test {
namespace {

using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;

const fs::path known_cases = fs::path(MISCUE_SOURCE_DIR) / "cases/known";
/// Every toolkit from 12.0 to 13.2 gets these wrong.
const fs::path upper_half = known_cases / "upper-half.cu";
const fs::path magnitude = known_cases / "abs-to-float.cu";

class WithoutGpu : public WithNvcc<Sandbox> {
protected:
    WithoutGpu() { variables["CUDA_VISIBLE_DEVICES"] = ""; }

    [[nodiscard]] ProcessResult run(Words words) const {
        if (std::ranges::count(words, "--toolkit") == 0)
            words.insert(words.begin() + 1, {"--toolkit", nvcc});
        return run_process(command(words), Seconds(1700));
    }

    [[nodiscard]] Json check(const fs::path& file, Words more = {}) const {
        more.insert(more.begin(), {"check", file, "--json", "--time", "300"});
        return Json::parse(run(more).output);
    }
};

TEST_F(WithoutGpu, OrNvdisasmOnlyPtxIsRunAndTheAnswerSaysSo) {
    const Json said = check(upper_half);
    EXPECT_EQ(said["blame"], "none");
    EXPECT_EQ(said["engine"], "ptx");
    EXPECT_THAT(said["not_covered"].dump(), HasSubstr("there is no nvdisasm"));

    const ProcessResult insisted = run({"check", upper_half, "--engine", "sass"});
    EXPECT_THAT(insisted, exits_with(3));
    EXPECT_THAT(insisted.output, HasSubstr("the `sass` engine cannot run: there is no nvdisasm"));
}

class OnSass : public WithNvdisasm<WithoutGpu> {};

TEST_F(OnSass, CheckBlamesPtxasAndSaysThatItWasSimulated) {
    const Json said = check(magnitude);
    ASSERT_EQ(said["blame"], "ptxas") << said;
    EXPECT_EQ(said["engine"], "sass");
    EXPECT_EQ(said["program_exit"], 1);
    EXPECT_EQ(said["workaround"], Json({"-Xptxas", "-O0"}));
    EXPECT_THAT(said["evidence"].dump(), HasSubstr("the machine code was simulated"));
    EXPECT_THAT(said["not_covered"].dump(), HasSubstr("scheduling, scoreboards and timing"));
    EXPECT_THAT(said["excerpt"], HasSubstr("STG"));

    const Json cured = check(magnitude, {"--", "-Xptxas", "-O0"});
    EXPECT_EQ(cured["blame"], "none") << cured;
    EXPECT_EQ(cured["engine"], "sass");
}

TEST_F(OnSass, ADepartureOnAnUncheckedArchIsUndecided) {
    const Json said = check(magnitude, {"--arch", "sm_80"});
    EXPECT_EQ(said["blame"], "undecided") << said;
    EXPECT_EQ(said["cause"], "unchecked-arch");
    EXPECT_THAT(said["not_covered"].dump(), HasSubstr("not checked against hardware"));
}

TEST_F(OnSass, AnInstructionThatIsNotModelledIsNamedAndClearsNoMachineCode) {
    edit_listings("s/ STG[.]E / STG.E.NOVEL /");
    const Json said = check(magnitude);
    EXPECT_EQ(said["blame"], "none") << said;
    EXPECT_EQ(said["engine"], "ptx");
    EXPECT_THAT(said["not_covered"].dump(),
                AllOf(HasSubstr("`kernel`: not run as machine code"), HasSubstr("STG.E.NOVEL")));
}

TEST_F(OnSass, AModelThatIsWrongInEveryBuildAccusesNobody) {
    edit_listings(R"(s/\( STG\?[.]E .*\), R[0-9]* ;/\1, RZ ;/)");
    const Json said = check(magnitude);
    EXPECT_EQ(said["blame"], "undecided") << said;
    EXPECT_EQ(said["cause"], "engines-disagree");
}

TEST_F(OnSass, ALaunchWithAFunctionsAddressGoesOnFromPtx) {
    write_file(root / "app.cu", R"(
__device__ int twice(int x) { return 2 * x; }
__device__ int (*chosen)(int) = twice;
__global__ void apply(int* value) { *value = chosen(21); }
int main() {
    int* value;
    cudaMallocManaged(&value, sizeof *value);
    apply<<<1, 1>>>(value);
    cudaDeviceSynchronize();
    return *value != 42;
})");
    const Json said = check("app.cu");
    EXPECT_EQ(said["blame"], "none") << said;
    EXPECT_EQ(said["program_exit"], 0);
    EXPECT_EQ(said["engine"], "ptx");
    EXPECT_THAT(said["not_covered"].dump(), HasSubstr("`apply`: not run as machine code"));
}

TEST_F(OnSass, BisectSetsTheToolkitsApartAndPairsThem) {
    const fs::path toolkits = environment_value("MISCUE_TEST_TOOLKITS");
    if (toolkits.empty()) GTEST_SKIP() << "MISCUE_TEST_TOOLKITS is not set";
    const Json said =
        Json::parse(run({"bisect", known_cases / "abs-sign-test.cu", "--json", "--time", "300",
                         "--toolkit", toolkits / "12.9", "--toolkit", toolkits / "13.2"})
                        .output);
    EXPECT_EQ(said["toolkits"][0]["signature"], "wrong-result:ptxas") << said;
    EXPECT_EQ(said["toolkits"][1]["verdict"], "pass");
    EXPECT_EQ(said["toolkits"][1]["engine"], "sass");
    EXPECT_EQ(said["findings"][0]["stage"]["status"], "confirmed") << said;
}

TEST_F(OnSass, BundleReducesAFaultAndSaysThatItWasSimulated) {
    const ProcessResult result = run({"bundle", upper_half, "--out", "bug", "--time", "20"});
    ASSERT_THAT(result, exits_with(0));
    EXPECT_THAT(result.output, HasSubstr("was reduced from"));
    const std::string report = read_file(root / "bug/report.md");
    EXPECT_THAT(report, HasSubstr("the stage at fault is `ptxas`. The result is simulated"));
    EXPECT_THAT(report, HasSubstr("simulated from the machine code"));
    EXPECT_TRUE(fs::exists(root / "bug/code/reduced.ptx"));
    EXPECT_THAT(run({"run", "bug/case"}), exits_with(0));
    EXPECT_EQ(count_by("verdict"), (Counts{{"expected-failure", 1}}));
    EXPECT_EQ(count_by("engine"), (Counts{{"sass", 1}}));
}

TEST_F(OnSass, FuzzUpholdsAFaultOnTheArchThatIsCheckedAgainstHardware) {
    // Of these seven programs, the last negates a `short`. Their batch is built for sm_80.
    const ProcessResult result =
        run({"fuzz", "--seed", "1", "--shard", "5/5", "--programs", "391", "--profile", "default",
             "--arch", "sm_80", "--arch", "sm_90", "--require-engine", "sass"});
    ASSERT_THAT(result, exits_with(1));
    EXPECT_THAT(result.output, HasSubstr(":default:sm_90"));
    const Json finding = lines_of("findings.jsonl").at(0);
    EXPECT_EQ(finding["blame"], "ptxas");
    EXPECT_THAT(finding["signature"], HasSubstr("neg.i16"));
    EXPECT_THAT(finding.dump(), HasSubstr("its machine code was simulated"));
}

TEST_F(OnSass, FuzzHuntsOnNoArchOfItsOwnThatTheRequiredEngineLacks) {
    EXPECT_THAT(run({"fuzz", "--seed", "1", "--programs", "2", "--require-engine", "sass"}),
                exits_with(0));
    EXPECT_EQ(count_by("engine"), (Counts{{"sass", 1}}));
}

TEST(UnwrittenBits, AreMadeToDifferWhereTheyHappenToBeRight) {
    const Snapshot expected{{{.bytes = {1, 2, 3}}}};
    Outcome actual{.memory = {{{.bytes = {1, 2, 7}, .undefined = {0, 0xF0, 0x04}}}}};
    expose_unwritten_bits(actual, expected);
    EXPECT_THAT(actual.memory.allocations[0].bytes, ElementsAre(1, 0xF2, 7));
}

}  // namespace
}  // namespace miscue::test
