// Real builds from a pack, where there is no compiler, no source and no installation.
#include "tests/cli/real_machine.hpp"
#include "tests/cli/verdicts.hpp"

namespace miscue::test {
namespace {

using testing::HasSubstr;

class PackedPrograms : public WithNvcc<Sandbox> {
protected:
    PackedPrograms() { variables["CUDA_VISIBLE_DEVICES"] = ""; }

    void put(const std::string& name, const Words& keys, const std::string& code) const {
        create_folders(root / "my cases");
        std::string text = "// miscue-case: 1\n";
        for (const std::string& key : keys) text += "// " + key + "\n";
        write_file(root / "my cases" / name, text + code);
    }

    [[nodiscard]] ProcessResult with_toolkit(Words words) const {
        words.insert(words.end(), {"--toolkit", nvcc, "--arch", "sm_90", "--profile", "default",
                                   "--build-timeout", "900", "--launch-timeout", "60"});
        return miscue(words);
    }

    void move_to_a_bare_machine() {
        fs::remove_all(root / "my cases");
        fs::remove_all(root / ".cache");
        create_folders(root / "bare/bin");
        fs::copy_file(program, root / "bare/bin/miscue");
        program = root / "bare/bin/miscue";
        variables["PATH"] = "";
    }
};

TEST_F(PackedPrograms, GiveTheVerdictsOfALocalRun) {
    put("sum.cu", {"stdin: ../start.txt", "expect: output \"sum 42\""}, R"(#include <cstdio>
__global__ void add(int* x, int y) { *x += y; }
int main() {
    int x = 0, y = 0, *d;
    FILE* beside = std::fopen("step.txt", "r");
    if (!beside || std::scanf("%d", &x) != 1 || std::fscanf(beside, "%d", &y) != 1) return 1;
    cudaMalloc(&d, 4);
    cudaMemcpy(d, &x, 4, cudaMemcpyHostToDevice);
    add<<<1, 1>>>(d, y);
    cudaMemcpy(&x, d, 4, cudaMemcpyDeviceToHost);
    std::printf("sum %d\n", x);
})");
    write_file(root / "start.txt", "40");
    write_file(root / "my cases/step.txt", "2");
    // Only the sanitizers show this fault, and they are not in the pack.
    put("overflow.cu", {}, R"(__global__ void idle() {}
int main(int argc, char**) {
    idle<<<1, 1>>>();
    volatile int most = 2147483647;
    volatile int more = most + argc;
    return more < 0;
})");
    put("broken.cpp", {"flags: -c"}, "int f() { return missing; }\n");
    put("refused.cpp", {"flags: -c", "expect: error \"missing\""}, "int f() { return missing; }\n");
    put("future.cpp", {"flags: -c", "toolkits: 99+"}, "");

    ASSERT_THAT(with_toolkit({"run", "my cases", "--out", "local"}), exits_with(1));
    ASSERT_THAT(with_toolkit({"pack", "my cases", "-o", "packs/mine"}), exits_with(0));
    fs::remove(root / "start.txt");
    move_to_a_bare_machine();
    ASSERT_THAT(miscue({"run", "packs/mine"}), exits_with(1));
    EXPECT_EQ(verdicts_in(root / "miscue-out"), verdicts_in(root / "local"));
    EXPECT_EQ(count_by("verdict"),
              (Counts{{"pass", 2}, {"runtime-fault", 1}, {"rejected", 1}, {"unsupported", 1}}));
    const Json overflow = cell_of("my cases/overflow");
    EXPECT_EQ(overflow["blame"], "source");
    EXPECT_THAT(overflow["reason"].get<std::string>(), HasSubstr("my cases/overflow.cu:6"));
    EXPECT_THAT(overflow["command"].get<std::string>(), HasSubstr("--filter 'my cases/overflow'"));
}

TEST_F(PackedPrograms, KernelsAreSimulatedAndAMistakeInACaseStopsThePack) {
    put("headless.cpp", {}, "int f() { return 0; }\n");
    const ProcessResult refused = with_toolkit({"pack", "my cases", "-o", "a.pack"});
    EXPECT_THAT(refused, exits_with(2));
    EXPECT_THAT(refused.output, HasSubstr("headless.cpp"));
    EXPECT_FALSE(fs::exists(root / "a.pack"));

    ASSERT_THAT(with_toolkit({"pack", "--filter", "struct_split/original", "-o", "a.pack"}),
                exits_with(0));
    move_to_a_bare_machine();
    ASSERT_THAT(miscue({"run", "a.pack", "--require-engine", "ptx"}), exits_with(0));
    EXPECT_EQ(cell_of("struct_split/original")["engine"], "ptx");
}

using PackedKernels = WithNvcc<FakeMachine>;

TEST_F(PackedKernels, PtxasIsBlamedWithoutACompilerAndOnlyIfUnoptimisedCodeIsRight) {
    ASSERT_THAT(miscue({"pack", "--toolkit", nvcc, "--filter", names[3], "--profile", "default",
                        "--arch", "sm_90", "--build-timeout", "900", "-o", "a.pack"}),
                exits_with(0));
    variables["PATH"] = "";
    for (const auto& [behaviour, blame] :
         {std::pair("wrong-if-optimised", "ptxas"), {"idle", "undecided"}}) {
        variables["FAKE_GPU_BEHAVIOUR"] = behaviour;
        ASSERT_THAT(miscue({"run", "a.pack"}), exits_with(1));
        EXPECT_EQ(cell_of(names[3])["blame"], blame);
    }
}

}  // namespace
}  // namespace miscue::test
