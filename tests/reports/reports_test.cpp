#include <gmock/gmock.h>
#include <nlohmann/json.hpp>
#include <pugixml.hpp>

#include "reports/json_reports.hpp"
#include "reports/junit.hpp"
#include "reports/progress.hpp"
#include "reports/summary.hpp"

namespace miscue {
namespace {

Result cell(const std::string& name, const std::string& profile, Verdict verdict,
            const std::string& reason = "") {
    return {
        .case_name = "toy/" + name,
        .family = "toy",
        .toolkit = "13.0.88",
        .profile = profile,
        .arch = "sm_90",
        .engine = standing_of(verdict) == Standing::untested ? EngineKind::none : EngineKind::gpu,
        .verdict = verdict,
        .reason = reason,
        .code = name};
}

Result wrong_cell(const std::string& profile, Blame blame, const std::string& log = "") {
    Result result = cell("b", profile, Verdict::wrong_result, "1 of 2 elements differ");
    result.failure = std::make_shared<const Failure>(
        Failure{.signature = "wrong-result:toy/b",
                .blame = blame,
                .evidence = "why",
                .confirmation = Confirmation::confirmed,
                .differences = {{"out[1]", 1, "2", "3", "in[1] = 2"}},
                .log = log,
                .command = "miscue run"});
    return result;
}

RunRecord small_run(const std::string& log = "") {
    return {
        .profiles = {"default", "dlto", "rdc"},
        .gpus = {"Some GPU"},
        .planned_cells = 5,
        .results = {cell("a", "default", Verdict::pass), wrong_cell("dlto", Blame::undecided, log),
                    wrong_cell("default", Blame::ptxas, log), cell("a", "dlto", Verdict::pass),
                    cell("a", "rdc", Verdict::unsupported, "no linker")}};
}

TEST(Summary, ShowsTheTableThenEachFindingOnceThenTheCounts) {
    const RunRecord run = small_run();
    EXPECT_EQ(format_summary(run, group_findings(run.results)), R"(passed/tested  toy
default        1/2 FAIL
dlto           1/2 FAIL
rdc            -

finding 1 of 1: wrong-result:toy/b (2 cells)
  cells: 13.0.88 sm_90: default, dlto
  toy/b with 13.0.88, default, sm_90, engine gpu:
    1 of 2 elements differ
    out[1]: expected 2, actual 3
      from in[1] = 2
  confirmed by a plain nvcc build of this case alone
  blame: ptxas (why)
  reproduce: miscue run

1 unsupported (rdc): no linker
engine gpu: 4 cells (sm_90) on Some GPU, with 2 distinct machine codes
5 cells in 0.0 s (0 compiles, 0 from the cache): 2 pass, 2 wrong-result, 1 unsupported
)");
}

TEST(Findings, CellsThatDisagreeOnTheBlameLeaveItUndecided) {
    const std::vector<Result> results{wrong_cell("default", Blame::cicc),
                                      wrong_cell("rdc", Blame::ptxas)};
    EXPECT_EQ(group_findings(results).at(0).blame, Blame::undecided);
}

TEST(Junit, CountsCellsAndKeepsCompilerOutputAsText) {
    pugi::xml_document document;
    ASSERT_TRUE(
        document.load_string(junit_xml(small_run("</failure><x a=\"]]>&\x01\xff")).c_str()));
    const pugi::xml_node all = document.child("testsuites");
    EXPECT_EQ(all.attribute("tests").as_int(), 5);
    EXPECT_EQ(all.attribute("failures").as_int(), 2);
    EXPECT_EQ(all.attribute("skipped").as_int(), 1);
    EXPECT_EQ(all.attribute("errors").as_int(), 0);
    EXPECT_THAT(all.select_node("//failure").node().text().get(),
                testing::HasSubstr("</failure><x a=\"]]>&\uFFFD\uFFFD"));
}

TEST(Junit, ARunOfNothingButSkipsIsAnError) {
    const RunRecord run{.planned_cells = 1, .results = {cell("a", "default", Verdict::not_run)}};
    EXPECT_THAT(junit_xml(run), testing::HasSubstr("<error message=\"not-run: no cell was run\""));
}

TEST(Json, AResultIsOneLineWhateverItsLogHolds) {
    const std::string line = result_line(wrong_cell("default", Blame::ptxas, "two\nlines\xff"));
    EXPECT_EQ(line.find('\n'), line.size() - 1);
    const auto object = nlohmann::json::parse(line);
    EXPECT_EQ(object["log"], "two\nlines\uFFFD");
    EXPECT_EQ(object["differences"][0]["index"], 1);
}

TEST(Progress, TimeLeftFollowsThePaceOfCellsThatTookWork) {
    EXPECT_EQ(progress_text({.untested = 50}, 50, 100, Seconds(3)), "[50/100] 0 failed, 3 s gone");
    EXPECT_EQ(progress_text({.passed = 9, .failed = 1, .untested = 50}, 50, 100, Seconds(60)),
              "[60/100] 1 failed, 60 s gone, about 4 min left");
}

}  // namespace
}  // namespace miscue
