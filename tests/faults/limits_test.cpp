// Input at and past the limits of docs/limits.md. A refusal comes before any build.
#include "runner/cases/source_limits.hpp"
#include "tests/faults/troubled.hpp"

namespace miscue::test {
namespace {

using testing::HasSubstr;

class Limits : public EveryCommand {
protected:
    void expect_source_refused(const std::string& cause) const {
        for (const Words& arguments :
             {check(), bisect(), run_arguments({"app.cu"}),
              Words{"reduce", "app.cu", "-o", "small.cu", "--toolkit", toolkit, "--", "-c"},
              Words{"bundle", "app.cu", "--out", "report", "--toolkit", toolkit, "--", "-c"}}) {
            const ProcessResult result = miscue(arguments);
            EXPECT_THAT(result, exits_with(2)) << arguments[0];
            EXPECT_THAT(result.output, HasSubstr(cause)) << arguments[0];
        }
        EXPECT_EQ(builds(), 0);
    }

    static std::string nested(std::size_t levels) {
        return fmt::format("\nint x = {}1{};\n", std::string(levels, '('),
                           std::string(levels, ')'));
    }
};

TEST_F(Limits, ASourceMayHave32MiB) {
    fs::resize_file(root / "app.cu", most_source_bytes + 1);
    expect_source_refused("app.cu` is larger than the limit of 32 MiB");

    write_file(root / "app.cu", std::string(most_source_bytes, ' '));
    EXPECT_NO_THROW(require_within_limits(root / "app.cu"));
}

TEST_F(Limits, BracketsMayNest1000Deep) {
    write_file(root / "app.cu", nested(100'000));
    expect_source_refused("deeper than the limit of 1000 levels");
    write_file(root / "app.cu", nested(deepest_brackets + 1));
    EXPECT_THAT(miscue(check()).output, HasSubstr("app.cu:2"));

    write_file(root / "app.cu", nested(deepest_brackets));
    EXPECT_THAT(miscue(check()), exits_with(0));
}

TEST_F(Limits, BracketsInTextsOrInBothBranchesOfAnIfDoNotNest) {
    std::string source = fmt::format("/* {0} */ auto text = R\"-({0})-\";\n", nested(2000));
    for (int i = 0; i < 2000; ++i) source += "#if A\nvoid f(int) {\n#else\nvoid f() {\n#endif\n}\n";
    write_file(root / "app.cu", source);
    EXPECT_THAT(miscue(check()), exits_with(0));
}

TEST_F(Limits, ARunMayHaveTenMillionCells) {
    program = build_folder() / "bin/miscue";
    std::string config;
    for (int i = 0; i < 2000; ++i)
        config += fmt::format("[profile.p{0}]\nflags = ['-DN={0}']\n", i);
    write_file(root / "miscue.toml", config);
    for (Words arguments : {Words{"run"}, Words{"pack", "-o", "all.pack"}}) {
        arguments.insert(arguments.end(), {"--suite", "full", "--toolkit", toolkit});
        const ProcessResult result = miscue(arguments);
        EXPECT_THAT(result, exits_with(2));
        EXPECT_THAT(result.output, HasSubstr("cells, and the limit is 10000000"));
    }
    // nvcc was asked about itself, and about no profile.
    EXPECT_LT(count_lines(toolkit / "environment", "LC_ALL="), 20);
}

}  // namespace
}  // namespace miscue::test
