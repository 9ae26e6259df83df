// `miscue run FILE` and `miscue list` on program and build cases, with the installed nvcc.
#include "tests/cli/real_machine.hpp"

namespace miscue::test {
namespace {

using testing::ContainsRegex;
using testing::HasSubstr;

class OwnCases : public WithNvcc<Sandbox> {
protected:
    OwnCases() {
        variables["CUDA_VISIBLE_DEVICES"] = "";
        create_folders(root / "my");
    }

    void put(const std::string& name, const Words& keys, const std::string& code) const {
        std::string text = "// miscue-case: 1\n";
        for (const std::string& key : keys) text += "// " + key + "\n";
        write_file(root / "my" / name, text + code);
    }

    /// On sm_90, and in the `default` profile unless another is named.
    [[nodiscard]] ProcessResult run(Words words) const {
        if (std::ranges::count(words, "--profile") == 0) {
            words.insert(words.end(), {"--profile", "default"});
        }
        words.insert(words.begin(), {"run", "--toolkit", nvcc, "--arch", "sm_90"});
        return miscue(words);
    }

    const std::string sum = R"(#include <cstdio>
__global__ void add(int* x) { *x += 2; }
int main() {
    int x = 0, *d;
    if (std::scanf("%d", &x) != 1) x = 1;
    cudaMalloc(&d, 4);
    cudaMemcpy(d, &x, 4, cudaMemcpyHostToDevice);
    add<<<1, 1>>>(d);
    cudaMemcpy(&x, d, 4, cudaMemcpyDeviceToHost);
    std::printf("sum %d\n", x);
    return x < 3;
})";
};

TEST_F(OwnCases, AFailureOnRecordIsToldFromAnotherAndFromAPass) {
    const std::string broken = "int f() { return missing; }\n";
    put("case.cpp", {"flags: -c"}, broken);
    ASSERT_THAT(run({"my/case.cpp"}), exits_with(1));
    const Json first = cell_of("my/case");
    EXPECT_EQ(first["verdict"], "rejected");
    EXPECT_THAT(first["command"].get<std::string>(),
                HasSubstr(" run my/case.cpp --profile default"));

    const Words keys{"flags: -c", "fails: 12+ -> " + first["signature"].get<std::string>()};
    put("case.cpp", keys, "\n\n" + broken);
    EXPECT_THAT(run({"my"}), exits_with(0));
    EXPECT_EQ(cell_of("my/case")["verdict"], "expected-failure");
    EXPECT_THAT(read_file(root / "miscue-out/junit.xml"), HasSubstr("<skipped"));
    EXPECT_THAT(run({"my", "--known-faults", "report"}), exits_with(1));

    put("case.cpp", keys, "int f() { return 1 }\n");
    EXPECT_THAT(run({"my"}).output, HasSubstr("this is not the failure on record"));
    EXPECT_EQ(cell_of("my/case")["verdict"], "rejected");

    put("case.cpp", keys, "int f() { return 1; }\n");
    EXPECT_THAT(run({"my"}), exits_with(1));
    EXPECT_EQ(cell_of("my/case")["verdict"], "unexpected-pass");
}

TEST_F(OwnCases, AFileWithNoHeaderMustExitWith0) {
    write_file(root / "my/sum.cu", sum);
    EXPECT_THAT(run({"my/sum.cu", "--profile", "default", "--profile", "ptxas-O1"}), exits_with(0));
    EXPECT_EQ(count_by("verdict"), (Counts{{"pass", 1}, {"not-run", 1}}));

    write_file(root / "my/input", "-7");
    put("sum.cu", {"stdin: input"}, sum);
    const ProcessResult result = run({"my/sum.cu"});
    EXPECT_THAT(result, exits_with(1));
    EXPECT_THAT(result.output, HasSubstr("| sum -5"));
    EXPECT_EQ(cell_of("my/sum")["blame"], "none");
}

TEST_F(OwnCases, AFaultOfPtxasIsNotRunWithoutAGpu) {
    put("sum.cu", {"fails: 12+ -> wrong-result:ptxas"}, sum);
    EXPECT_THAT(run({"my"}), exits_with(3));
    EXPECT_EQ(cell_of("my/sum")["verdict"], "not-run");
}

TEST_F(OwnCases, WhatCannotRunHereSaysWhy) {
    put("gpu.cu", {"needs: gpu"}, sum);
    put("sass.cu", {"needs: machine-code"}, sum);
    put("old.cu", {"toolkits: 10.1-11.8"}, sum);
    put("new.cu", {"needs: sm_100"}, sum);
    put("debug.cu", {"profiles: debug"}, sum);
    put("ampere.cu", {"flags: -arch=sm_80"}, sum);
    const ProcessResult result = run({"my"});
    EXPECT_THAT(result, exits_with(3));
    EXPECT_EQ(count_by("reason"),
              (Counts{{"the case needs a GPU that can run sm_90", 1},
                      {"the case needs a GPU or the `sass` engine for sm_90", 1},
                      {"the case needs nvcc 10.1-11.8", 1},
                      {"the case needs sm_100", 1},
                      {"the case is only for debug", 1},
                      {"the case is only for sm_80", 1}}));
}

TEST_F(OwnCases, ABuildCaseNeedsNoEngine) {
    put("case.cpp", {"flags: -c"}, "int f() { return 1; }\n");
    EXPECT_THAT(run({"my", "--profile", "ptxas-O0", "--require-engine", "gpu"}), exits_with(0));
    EXPECT_EQ(cell_of("my/case")["engine"], "none");
}

TEST_F(OwnCases, AProfileThatClashesWithTheFlagsIsNoFinding) {
    put("case.cu", {"flags: -c -Xptxas -O3"}, "__global__ void kernel() {}\n");
    EXPECT_THAT(run({"my", "--profile", "debug"}), exits_with(3));
    EXPECT_EQ(cell_of("my/case")["verdict"], "unsupported");
}

TEST_F(OwnCases, BadInputExitsWith2) {
    const std::vector<std::pair<std::string, std::string>> mistakes{
        {"profiles: debgu", "my/case.cpp:2:14\nhelp: did you mean `debug`?"},
        {"archs: sm90", "did you mean `sm_90`?"},
        {"flags: -maxregcount=32", "did you mean `-maxrregcount`?"},
        {"expect: pass", "has no `main`"}};
    for (const auto& [key, complaint] : mistakes) {
        put("case.cpp", {key}, "int f() { return 1; }\n");
        const ProcessResult result = run({"my"});
        EXPECT_THAT(result, exits_with(2));
        EXPECT_THAT(result.output, HasSubstr(complaint));
    }
    EXPECT_THAT(run({"growcut"}).output, HasSubstr("`--filter growcut`"));
}

TEST_F(OwnCases, ListShowsThemAndTheShippedOnes) {
    put("case.cu", {"variants: -O0 | -O3", "profiles: cicc-O1", "archs: sm_86"}, sum);
    EXPECT_EQ(miscue({"list", "cases", "my"}).output, "my/case-O0\nmy/case-O3\n");
    EXPECT_THAT(miscue({"list", "matrix", "my", "--toolkit", nvcc}).output,
                ContainsRegex("my/case-O3 .* sm_86 +cicc-O1 +ptx\n2 program cases in 2 cells"));
    EXPECT_THAT(miscue({"list", "cases", "--suite", "full", "--filter", "linking"}).output,
                HasSubstr("linking/static-library\n"));
    EXPECT_THAT(miscue({"list", "--source", "linking/rdc"}).output,
                ContainsRegex("int main.*parts/plus.cu\n__device__ float plus"));
}

}  // namespace
}  // namespace miscue::test
