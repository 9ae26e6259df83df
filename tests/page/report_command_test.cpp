#include "tests/cli/sandbox.hpp"

namespace miscue::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::StartsWith;

class ReportCommand : public FakeMachine {
protected:
    void run_good_then_bad() const {
        ASSERT_THAT(run({"--out", "good", "--history", "runs.db"}), exits_with(0));
        set_rules({"lie:wrong " + kernels[0]});
        ASSERT_THAT(run({"--out", "bad", "--cache-dir", "other-cache"}), exits_with(1));
    }
};

TEST_F(ReportCommand, WritesWhatTheRunWrote) {
    run_good_then_bad();
    EXPECT_THAT(read_file(root / "good/summary.md"), StartsWith("## ✅ No findings"));
    EXPECT_THAT(read_file(root / "bad/summary.md"), StartsWith("## ❌ Failed"));
    const std::string repro = Json::parse(read_file(root / "bad/findings.jsonl"))["repro"];
    EXPECT_THAT(read_file(root / "bad" / repro), HasSubstr(kernels[0]));

    ASSERT_THAT(miscue({"report", "bad", "--out", "again"}), exits_with(0));
    for (const char* file : {"report.html", "summary.md"}) {
        EXPECT_TRUE(read_file(root / "again" / file) == read_file(root / "bad" / file)) << file;
    }
}

TEST_F(ReportCommand, AddsAComparisonAndATrend) {
    run_good_then_bad();
    ASSERT_THAT(miscue({"report", "bad", "--against", "good", "--history", "runs.db"}),
                exits_with(0));
    EXPECT_THAT(read_file(root / "bad/summary.md"),
                AllOf(StartsWith("## ❌ No-go: good → bad"), HasSubstr("### New (1)"),
                      HasSubstr("failing since")));
    ASSERT_THAT(miscue({"report", "good", "--against", "bad"}), exits_with(0));
    EXPECT_THAT(read_file(root / "good/summary.md"),
                AllOf(StartsWith("## ✅ Go"), HasSubstr("### Fixed (1)")));
}

TEST_F(ReportCommand, RefusesBadInputAndLeavesThePageAlone) {
    ASSERT_THAT(run(), exits_with(0));
    const std::string before = read_file(root / "miscue-out/report.html");
    const auto refuses = [&](const Words& arguments, const char* naming) {
        const ProcessResult result = miscue(arguments);
        EXPECT_THAT(result, exits_with(2));
        EXPECT_THAT(result.output, HasSubstr(naming));
    };
    refuses({"report"}, "no run was named");
    refuses({"report", "nowhere"}, "nowhere");
    refuses({"report", "miscue-out", "--toolkit", "13.0"}, "two toolkits");
    refuses({"report", "miscue-out", "--toolkit", "11.1", "--toolkit", "13.0"}, "11.1");
    write_file(root / "miscue-out/results.jsonl", "{\"schema\":1,\"ca");
    refuses({"report", "miscue-out"}, "results.jsonl");
    EXPECT_TRUE(read_file(root / "miscue-out/report.html") == before);
}

}  // namespace
}  // namespace miscue::test
