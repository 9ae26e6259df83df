#include <gmock/gmock.h>

#include "base/results/caveat.hpp"
#include "base/support/files.hpp"
#include "reports/markdown.hpp"
#include "reports/output_folder.hpp"
#include "reports/page/page_data.hpp"
#include "reports/page/report.hpp"
#include "tests/page/samples.hpp"

namespace miscue::test {
namespace {

using testing::HasSubstr;
using testing::Not;

std::string summary_of(const Sample& sample) {
    const TempFolder temp;
    sample.write_pages_to(temp.path());
    return read_file(temp.path() / "summary.md");
}

RunRecord run_with(const std::vector<Verdict>& verdicts) {
    RunRecord run{.planned_cells = verdicts.size()};
    for (const Verdict verdict : verdicts) run.results.push_back({.verdict = verdict});
    return run;
}

page::Headline headline_of(const RunRecord& run) {
    return page::Report(run, {}, nullptr, nullptr).headline;
}

TEST(Headline, WhatWasNotTestedIsNeverGood) {
    EXPECT_EQ(headline_of(run_with({})).word, "Not tested");
    EXPECT_EQ(headline_of(run_with({Verdict::not_run, Verdict::unsupported})).tone,
              page::Tone::unsure);

    RunRecord run = run_with({Verdict::pass, Verdict::not_run});
    EXPECT_EQ(headline_of(run).why, "1 cell passed");
    EXPECT_THAT(headline_of(run).caveats, testing::ElementsAre("1 cell not tested"));
    run.results[1].setup_error = true;
    EXPECT_EQ(headline_of(run).word, "Incomplete");

    run = run_with({Verdict::pass});
    run.planned_cells = 3;
    EXPECT_EQ(headline_of(run).word, "Incomplete");
    EXPECT_THAT(headline_of(run).caveats,
                testing::ElementsAre("no verdict for 2 of 3 planned cells"));
}

TEST(Headline, AScanNeedsEveryFileUnlessItsDecisionIsGiven) {
    RunRecord scan = run_with({Verdict::pass, Verdict::unsupported});
    scan.kind = "scan";
    EXPECT_EQ(headline_of(scan).word, "Incomplete");
    const Comparison decision{.new_name = "13.0.88", .decision = Decision::go, .why = "accepted"};
    const page::Report report(scan, {}, &decision, nullptr);
    EXPECT_EQ(report.headline.word, "Go");
    EXPECT_EQ(report.headline.subject, "13.0.88");
    EXPECT_EQ(report.comparison, nullptr);
}

TEST(Headline, NamesAShardAndASimulation) {
    RunRecord run = run_with({Verdict::pass});
    run.shard = {2, 4};
    run.results[0].engine = EngineKind::ptx;
    EXPECT_THAT(headline_of(run).caveats,
                testing::ElementsAre(HasSubstr("shard 2 of 4"), HasSubstr("simulated from PTX")));
    run.shard = {};
    run.results[0].engine = EngineKind::sass;
    EXPECT_THAT(headline_of(run).caveats,
                testing::ElementsAre(HasSubstr("1 cell simulated from machine code")));
    add_unchecked_caveat(run.results[0]);
    EXPECT_THAT(headline_of(run).caveats.at(1), HasSubstr("not checked against hardware"));
}

TEST(JobSummary, GivesTheDecisionThenEachKindOfChange) {
    const std::string summary = summary_of(upgrade_sample());
    EXPECT_THAT(summary,
                testing::StartsWith("## ❌ No-go: 12.9.86 → 13.0.88\n\n"
                                    "**Why:** 1 new finding, `wrong-result:growcut/case-3`\n"));
    for (const char* part :
         {"### New (1)\n\n- `wrong-result:growcut/case-3`: 3 cells", "failing since `2026-03-07",
          "### Fixed (1)\n\n- `compiler-crash:ptxas:SIGSEGV`", "### No longer tested\n\n- 20 cells",
          "`registers` 64 → 96", "| Toolkit | `sm_90` | `sm_120` |", "- 4 cells: lost-store",
          "**1 failed**, 1 known, 38 passed, 20 not tested"}) {
        EXPECT_THAT(summary, HasSubstr(part));
    }
}

TEST(JobSummary, StaysBelowAMebibyteWhateverTheRunHolds) {
    for (const std::string& text : {std::string(9000, '`'), std::string(9000, '\xff'),
                                    replaced(std::string(3000, 'x'), "x", "* ")}) {
        const std::string summary = summary_of(sample_with_text(text, 30));
        EXPECT_LT(summary.size(), 1 << 20);
        EXPECT_THAT(summary, HasSubstr("- and 5 more: see `report.html`"));
    }
}

TEST(Markdown, OtherPeoplesWordsBecomeCode) {
    EXPECT_EQ(code_span("a``b`\n# c\x1b"), "``` a``b` # c\uFFFD ```");
    EXPECT_EQ(inert_markdown("it fails: see https://x.invalid, WWW.x.invalid or @all (2 of 3)"),
              "it fails: see `https://x.invalid,` `WWW.x.invalid` or `@all` (2 of 3)");
    EXPECT_EQ(inert_markdown("`a <b>`, [c](d)\n<!-- `odd"), "`a <b>`, `[c](d)` `<!--` `` `odd ``");
    EXPECT_EQ(inert_markdown("`a`<b>"), "`` `a`<b> ``");
    EXPECT_THAT(code_span(std::string(300, '`')), Not(HasSubstr(std::string(80, '`'))));
    EXPECT_EQ(inert_markdown("(a:b in c_d)"), "(`a:b` in `c_d`)");
    EXPECT_EQ(table_cell(code_span("a|b\\|c")), "`a\\|b\\ \\|c`");
}

TEST(Page, ALongTextIsCutBetweenCharacters) {
    EXPECT_EQ(page::clipped("aéééééb", 4), "a [10 bytes left out] b");
}

TEST(Page, FindingsPastTheBudgetSayThatTheyAreAbridged) {
    const Sample sample = large_sample(200, 2);
    const std::vector<Finding> findings = group_findings(sample.run.results);
    const std::string lines = page::detail_lines({sample.run, findings, nullptr, nullptr}, 1);
    EXPECT_THAT(
        split(lines, '\n'),
        testing::ElementsAre(HasSubstr("__global__"),
                             testing::AllOf(Not(HasSubstr("__global__")), HasSubstr("\"abridged\""),
                                            HasSubstr("miscue run --filter"))));
}

class Repro : public testing::Test {
protected:
    void finish(const RunRecord& run) const {
        OutputFolder(out).finish(run, group_findings(run.results));
    }

    [[nodiscard]] std::vector<fs::path> files() const {
        return {fs::directory_iterator(out / "repro"), {}};
    }

    TempFolder temp;
    const fs::path out = temp.path() / "out";
};

TEST_F(Repro, IsTheSourceUnderASafeName) {
    const Sample sample = sample_with_text("../../a b/$(c)", 1);
    finish(sample.run);
    ASSERT_THAT(files(), testing::SizeIs(1));
    const std::string name = files()[0].filename();
    EXPECT_THAT(name, testing::MatchesRegex("a-b-c-[0-9a-f]{10}\\.cu"));
    EXPECT_EQ(read_file(files()[0]), "../../a b/$(c)");
    EXPECT_THAT(read_file(out / "findings.jsonl"), HasSubstr(name));
    EXPECT_THAT(read_file(out / "report.html"), HasSubstr(name));
}

TEST_F(Repro, ALaterRunRemovesOnlyWhatMiscueWrote) {
    finish(sample_with_text("text", 2).run);
    const std::vector<fs::path> written = files();
    ASSERT_THAT(written, testing::SizeIs(2));
    write_file(written[0], "edited");
    fs::copy_file(written[1], out / "repro/mine.cu");
    finish({});
    EXPECT_THAT(files(), testing::UnorderedElementsAre(written[0], out / "repro/mine.cu"));
}

}  // namespace
}  // namespace miscue::test
