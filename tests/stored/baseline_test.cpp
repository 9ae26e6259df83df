#include "runner/upgrade/baseline.hpp"

#include "runner/upgrade/compare_runs.hpp"
#include "tests/stored/toy_runs.hpp"

namespace miscue::test {
namespace {

using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::StartsWith;

class BaselineFile : public testing::Test {
protected:
    /// The result is good until the next call.
    Comparison compare(std::vector<Result> before, std::vector<Result> after) {
        old_run = run_of(std::move(before));
        new_run = run_of(std::move(after));
        return compare_runs({&old_run}, {&new_run}, fs::exists(file) ? file : "");
    }

    Comparison compare_crash() {
        return compare({passing("a", "12.8.93")}, {crashing("a", "12.9.86")});
    }

    void write_entry(std::string_view kind, std::string_view lines) const {
        write_file(file, fmt::format("schema = 1\n[[{}]]\nreason = 'why'\n{}\n", kind, lines));
    }

    TempFolder temp;
    const fs::path file = temp.path() / "baseline.toml";
    RunRecord old_run;
    RunRecord new_run;
};

TEST_F(BaselineFile, AcceptsBySignatureVersionsAndCase) {
    const auto decision = [&](const char* signature, const char* more) {
        write_entry("finding", fmt::format("signature = '{}'\n{}", signature, more));
        return compare_crash().decision;
    };
    EXPECT_EQ(decision(crash_signature, "toolkits = '12.9'"), Decision::go);
    EXPECT_EQ(compare_crash().changes.at(0).accepted, "why");
    EXPECT_EQ(decision("compiler-crash:cicc...", "toolkits = ['11', '12.6+']"), Decision::go);
    EXPECT_EQ(decision("compiler-crash:cicc", "toolkits = '12.9'"), Decision::no_go);
    EXPECT_EQ(decision(crash_signature, "toolkits = '12.0-12.8'"), Decision::no_go);
    EXPECT_EQ(decision(crash_signature, "toolkits = '12.9'\ncases = 'b*'"), Decision::no_go);
}

TEST_F(BaselineFile, AcceptsADeliberateGapAndNoOther) {
    write_entry("gap", "toolkits = '13+'\narchs = 'sm_70'");
    const std::vector<Result> before{passing("a", "12.9"),
                                     on_arch(passing("a", "12.9"), "sm_70,sm_80")};
    EXPECT_EQ(compare(before, {passing("a", "13.0")}).decision, Decision::go);
    EXPECT_THAT(compare(before, {passing("a", "13.0")}).removable_entries, IsEmpty());
    EXPECT_EQ(compare(before, {passing("a", "13.0", EngineKind::ptx)}).decision,
              Decision::undecided);
    EXPECT_EQ(compare(before, {passing("a", "12.10")}).decision, Decision::undecided);
    EXPECT_THAT(compare(before, {on_arch(passing("a", "13.0"), "sm_70,sm_80")}).removable_entries,
                ElementsAre(HasSubstr("tests the cells of this gap")));
}

TEST_F(BaselineFile, AcceptingKeepsWhatTheUserWrote) {
    const std::string own = "# Ours.\r\nschema = 1  # Do not touch.";
    write_file(file, own);
    const std::string reason = "a \"b\" \\ c\n[[gap]]";
    EXPECT_EQ(accept_findings(file, compare_crash(), reason), 1U);
    EXPECT_THAT(read_file(file), StartsWith(own + "\r\n"));
    EXPECT_EQ(compare_crash().changes.at(0).accepted, reason);
    EXPECT_EQ(accept_findings(file, compare_crash(), reason), 0U);
    EXPECT_EQ(compare({passing("b", "12.8.93")}, {crashing("b", "12.9.86")}).decision,
              Decision::no_go);
}

TEST_F(BaselineFile, AnEntryCanGoOnlyWhenARunCoveredIt) {
    accept_findings(file, compare({passing("a", "12.8.93")}, {wrong("a", "12.9.86")}), "why");
    const auto spent = [&](const Result& before, const Result& after) {
        return compare({before}, {after}).removable_entries;
    };
    const Result fine = passing("a", "12.8.93");
    EXPECT_THAT(
        spent(fine, passing("a", "12.9.86")),
        ElementsAre(AllOf(HasSubstr("baseline.toml:4"), testing::EndsWith("the entry can go"))));
    EXPECT_THAT(spent(wrong("a", "12.9.86"), passing("a", "13.0.88")),
                ElementsAre(HasSubstr("once you have left 12.9.86")));
    for (const Result& after :
         {wrong("a", "12.9.86"), flaky("a", "12.9.86"), crashing("a", "12.9.86"),
          untested("a", "12.9.86"), passing("a", "12.9.86", EngineKind::ptx),
          on_arch(passing("a", "12.9.86"), "sm_75"), passing("b", "12.9.86"),
          passing("a", "12.8.93")}) {
        EXPECT_THAT(spent(fine, after), IsEmpty());
    }
}

TEST_F(BaselineFile, MistakesAreNamedWithTheirPlace) {
    const auto refusal = [&] { return refusal_of([&] { Baseline::read(file); }); };
    EXPECT_THAT(refusal(), HasSubstr("cannot read"));
    for (const auto& [lines, message] :
         std::map<std::string, std::string>{{"toolkits = 12.9", "put it in quotes"},
                                            {"toolkits = ['twelve']", "`twelve` is not a version"},
                                            {"toolkits = []", "`toolkits` is empty"},
                                            {"toolkit = '12.9'", "did you mean `toolkits`"},
                                            {"toolkits = ", "not TOML"}}) {
        write_entry("finding", fmt::format("signature = 's'\n{}", lines));
        EXPECT_THAT(refusal(), AllOf(HasSubstr(message), HasSubstr("baseline.toml:5:")));
    }
    for (const auto& [text, message] : std::map<std::string, std::string>{
             {"schema = 2\nlater = 1", "newer format"},
             {"[[finding]]", "no `schema`"},
             {"schema = 1\n[finding]", "`[[finding]]`"},
             {"schema = 1\n[[gap]]\ntoolkits = '13'", "no `reason`"}}) {
        write_file(file, text);
        EXPECT_THAT(refusal(), HasSubstr(message));
        EXPECT_THAT(refusal_of([&] { accept_findings(file, {}, "why"); }), HasSubstr(message));
        EXPECT_EQ(read_file(file), text);
    }
}

}  // namespace
}  // namespace miscue::test
