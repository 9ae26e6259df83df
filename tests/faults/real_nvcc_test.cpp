// The faults and limits for which it matters what the real tools do.
#include "tests/cli/real_machine.hpp"
#include "tests/faults/troubled.hpp"

namespace miscue::test {
namespace {

using testing::HasSubstr;

class RealFaults : public WithNvcc<Troubled<Sandbox>> {
protected:
    [[nodiscard]] Words check(const Words& flags = {}) const {
        Words words{"check", "app.cu", "--toolkit", nvcc, "--engine", "ptx", "--", "-arch=sm_90"};
        words.insert(words.end(), flags.begin(), flags.end());
        return words;
    }

    void expect_stopped(const Words& arguments, const std::string& cause) const {
        const ProcessResult result = miscue(arguments);
        EXPECT_THAT(result, exits_with(3));
        EXPECT_THAT(result.output, HasSubstr(cause));
    }
};

TEST_F(RealFaults, NoVariableChangesTheBuildAndAnEditedHeaderDoes) {
    write_file(root / "app.cu", "#include \"app.h\"\n");
    write_file(root / "app.h",
               "#ifdef INJECTED\n#error injected\n#endif\n__global__ void k() {}\n");
    variables["NVCC_PREPEND_FLAGS"] = variables["NVCC_APPEND_FLAGS"] = "-DINJECTED";
    variables["INCLUDES"] = variables["PTXAS_FLAGS"] = "-DINJECTED";
    variables["NVCC_CCBIN"] = "/bin/false";
    EXPECT_THAT(miscue(check({"-cubin"})), exits_with(0));
    write_file(root / "app.h", "#error edited\n");
    EXPECT_THAT(miscue(check({"-cubin"})).output, HasSubstr("blame: source"));
}

TEST_F(RealFaults, AHeaderEditedDuringACheckGivesNoAnswer) {
    write_file(root / "app.cu", "#include \"app.h\"\n");
    write_file(root / "app.h", "__global__ void k() {}\n");
    write_file(root / "nvcc", fmt::format("#!/bin/sh\n{} \"$@\" && echo >> {}\n",
                                          shell_command({nvcc}), shell_command({root / "app.h"})));
    nvcc = root / "nvcc";
    fs::permissions(nvcc, fs::perms::owner_all);
    expect_stopped(check({"-cubin"}), "app.h` was edited while miscue built it");
}

TEST_F(RealFaults, AProgramThatIsKilledGetsNoVerdict) {
    write_file(root / "app.cu", "#include <csignal>\nint main() { std::raise(SIGKILL); }\n");
    expect_stopped({"run", "app.cu", "--toolkit", nvcc, "--engine", "ptx", "--profile", "default",
                    "--arch", "sm_90"},
                   "the program got SIGKILL");
    EXPECT_EQ(count_by("verdict"), (Counts{{"not-run", 1}}));
}

TEST_F(RealFaults, ALaunchMayReach1GiB) {
    write_file(root / "app.cu", R"(
__global__ void first(char* bytes) { *bytes = 1; }
int main() {
    char* bytes;
    cudaMalloc(&bytes, size_t(3) << 30);
    first<<<1, 1>>>(bytes);
    return cudaDeviceSynchronize();
})");
    expect_stopped(check(), "3072 MiB of memory in reach, of which 1024 can be checked");
}

}  // namespace
}  // namespace miscue::test
