#include <fmt/core.h>

#include "tests/package/other_program.hpp"

namespace miscue::test {
namespace {

using testing::ContainsRegex;
using testing::HasSubstr;
using testing::Not;

/// A project that finds the fake machine's miscue, which logs its arguments and its GPUs.
class AddTests : public FakeMachine {
protected:
    AddTests() {
        create_folders(root / "install/lib");
        fs::copy(build_folder() / "lib/cmake", root / "install/lib/cmake",
                 fs::copy_options::recursive);
        fs::rename(program, root / "install/bin/real");
        write_file(program,
                   "#!/bin/sh\n"
                   "printf '%s\\n' \"$1 sees <$CUDA_VISIBLE_DEVICES>\" \"$@\" >>\"$HOME/log\"\n"
                   "exec \"${0%/*}/real\" \"$@\"\n");
        fs::permissions(program, fs::perms::owner_all);
        create_folders(root / "project");
    }

    [[nodiscard]] ProcessResult configure_with(const std::string& text) const {
        write_file(
            root / "project/CMakeLists.txt",
            fmt::format(
                "cmake_minimum_required(VERSION 3.20)\nproject(p NONE)\nenable_testing()\n{}\n",
                text));
        return run_instead(CMAKE_PROGRAM,
                           command({"-S", "project", "-B", "build",
                                    fmt::format("-DCMAKE_PREFIX_PATH={}/install", root.string())}));
    }

    [[nodiscard]] ProcessResult configure(const std::string& arguments) const {
        return configure_with(
            fmt::format("find_package(miscue 0.1 REQUIRED)\n"
                        "miscue_add_tests(TOOLKITS {} PROFILES default ARCHS sm_90 {})",
                        toolkit.string(), arguments));
    }

    [[nodiscard]] ProcessResult ctest(Words arguments) const {
        arguments.insert(arguments.end(), {"--test-dir", "build", "--output-on-failure"});
        return run_instead(CTEST_PROGRAM, command(arguments));
    }
};

TEST_F(AddTests, ATestUsesTheGpuThatCTestGivesIt) {
    ASSERT_THAT(configure("FAMILIES struct_split GPU_RESOURCE cards LABELS mine"), exits_with(0));
    write_file(root / "cards.json",
               R"({"version": {"major": 1, "minor": 0}, "local": [{"cards": [{"id": "3"}]}]})");
    variables["CUDA_VISIBLE_DEVICES"] = "0";
    const ProcessResult result =
        ctest({"-L", "mine", "-LE", "ptx|sass", "--resource-spec-file", root / "cards.json"});
    EXPECT_THAT(result, exits_with(0));
    EXPECT_EQ(count_lines(root / "log", "run sees <3>"), 1);
    EXPECT_EQ(
        count_lines(root / "build/miscue-out/miscue.struct_split.gpu/results.jsonl", "\"pass\""),
        case_count);

    fs::remove_all(root / ".cache");
    set_rules({"crash " + kernels[0]});
    EXPECT_THAT(ctest({"-L", "gpu"}).output, HasSubstr("miscue.struct_split.gpu (Failed)"));
}

TEST_F(AddTests, ASkipShowsAndARunOfNothingButSkipsFails) {
    ASSERT_THAT(configure("FAMILIES struct_split ENGINES gpu"), exits_with(0));
    ASSERT_THAT(ctest({}), exits_with(0));
    variables["FAKE_GPUS"] = "";
    const ProcessResult result = ctest({"-L", "gpu"});
    EXPECT_THAT(result, Not(exits_with(0)));
    EXPECT_THAT(result.output, HasSubstr("miscue.struct_split.gpu (Skipped)"));
    EXPECT_THAT(result.output, HasSubstr("miscue.something-ran (Failed)"));

    ASSERT_THAT(configure("FAMILIES struct_split ENGINES gpu NO_SKIP"), exits_with(0));
    EXPECT_THAT(ctest({}).output, HasSubstr("miscue.struct_split.gpu (Failed)"));
}

TEST_F(AddTests, WithoutNvdisasmTheTestOfMachineCodeIsSkipped) {
    ASSERT_THAT(configure("FAMILIES struct_split"), exits_with(0));
    const ProcessResult result = ctest({"-L", "sass|gpu", "--verbose"});
    EXPECT_THAT(result, exits_with(0));
    EXPECT_THAT(result.output, HasSubstr("miscue.struct_split.sass (Skipped)"));
    EXPECT_THAT(result.output, HasSubstr("skipped: there is no nvdisasm"));
}

TEST_F(AddTests, TheUsersTextStaysText) {
    const std::string name = "a b;c $(d) 'e' \"f\" $<g> ${h} [i].cu";
    write_file(root / "project" / name, "int main() {}\n");
    ASSERT_THAT(configure(fmt::format("ENGINES ptx CASES [=[{0}]=] ARGS --filter [=[{0}]=]", name)),
                exits_with(0));
    EXPECT_THAT(ctest({}).output, ContainsRegex("miscue[.]a_b_c_[a-i_]*[.]ptx"));
    const std::string log = read_file(root / "log");
    EXPECT_THAT(log, HasSubstr("run sees <>"));
    EXPECT_THAT(log, HasSubstr(fmt::format("\n{}/project/{}\n", root.string(), name)));
    EXPECT_THAT(log, HasSubstr(fmt::format("\n--filter\n{}\n", name)));
}

TEST_F(AddTests, AMistakeStopsTheConfiguration) {
    for (const auto& [arguments, message] :
         std::map<std::string, std::string>{{"FAMILIES growcat", "unknown family `growcat`"},
                                            {"CASES", "CASES has no value"},
                                            {"CASES gone.cu", "no case at"},
                                            {"ENGINES cpu", "unknown engine `cpu`"},
                                            {"JOBS 0", "`0` is no value for JOBS"},
                                            {"NO_SKIP FAMILY growcut", "unknown arguments"}}) {
        const ProcessResult result = configure(arguments);
        EXPECT_THAT(result, exits_with(1));
        EXPECT_THAT(result.output, HasSubstr(message));
    }
    EXPECT_THAT(configure_with("find_package(miscue 99 REQUIRED)"), exits_with(1));
}

}  // namespace
}  // namespace miscue::test
