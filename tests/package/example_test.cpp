#include <fmt/core.h>

#include "tests/cli/real_machine.hpp"
#include "tests/package/other_program.hpp"

namespace miscue::test {
namespace {

using testing::HasSubstr;
using testing::StartsWith;

/// A copy of examples/project, and a miscue that was installed and then moved.
class Example : public WithNvcc<Sandbox> {
protected:
    Example() {
        EXPECT_THAT(run_instead(CMAKE_PROGRAM,
                                command({"--install", build_folder(), "--prefix", root / "first"})),
                    exits_with(0));
        fs::rename(root / "first", prefix);
        program = prefix / "bin/miscue";
        variables["PATH"] = fmt::format("{}/bin:{}", prefix.string(), variables["PATH"]);
        fs::copy(MISCUE_SOURCE_DIR "/examples/project", root / "project",
                 fs::copy_options::recursive);
    }

    const fs::path prefix = root / "moved here";
};

TEST_F(Example, ItsTestsRunFromAMovedInstallation) {
    variables["CUDACXX"] = nvcc;
    variables["CUDA_VISIBLE_DEVICES"] = "";
    ASSERT_THAT(run_instead(CMAKE_PROGRAM, command({"-S", "project", "-B", "build"})),
                exits_with(0));
    const ProcessResult result = run_instead(
        CTEST_PROGRAM, command({"--test-dir", "build", "--output-on-failure", "-L", "own"}));
    EXPECT_THAT(result, exits_with(0));
    EXPECT_THAT(result.output, HasSubstr("histogram_test.gpu (Skipped)"));
    EXPECT_EQ(count_lines(root / "build/miscue-out/miscue.tests.histogram_test.ptx/results.jsonl",
                          "\"pass\""),
              2);
}

TEST_F(Example, ItsRecipeSaysNoGoForTheToolkitThatCrashesAndGoForTheNext) {
    const fs::path toolkits = environment_value("MISCUE_TEST_TOOLKITS");
    for (const char* version : {"12.8", "12.9", "13.0"}) {
        if (toolkits.empty() || !is_program(toolkits / version / "bin/nvcc")) {
            GTEST_SKIP() << "MISCUE_TEST_TOOLKITS has no toolkit " << version;
        }
    }
    variables["CUDACXX"] = fs::canonical(toolkits / "12.8/bin/nvcc");
    const auto night = [&](const char* from, const char* to) {
        return run_instead(root / "project/nightly/run",
                           command({toolkits / from, toolkits / to, "--profile", "default",
                                    "--arch", "sm_90", "--filter", "struct_split/original"}));
    };

    const ProcessResult worse = night("12.8", "12.9");
    EXPECT_THAT(worse, exits_with(1));
    EXPECT_THAT(last_line_of(worse), StartsWith("no-go for 12.8."));
    EXPECT_THAT(last_line_of(worse), HasSubstr("empty_member_init.cu"));
    EXPECT_THAT(read_file(root / "project/miscue-out/report.html"),
                HasSubstr("empty_member_init.cu"));

    const ProcessResult better = night("12.9", "13.0");
    EXPECT_THAT(better, exits_with(0));
    EXPECT_THAT(last_line_of(better), StartsWith("go for 12.9."));
    EXPECT_THAT(last_line_of(better), HasSubstr("1 finding fixed"));
}

}  // namespace
}  // namespace miscue::test
