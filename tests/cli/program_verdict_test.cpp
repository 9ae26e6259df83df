// From a check's answer and a case's header to a verdict.
#include "runner/run/program_verdict.hpp"

#include <gmock/gmock.h>

#include "runner/cases/case_header.hpp"

namespace miscue::test {
namespace {

Answer passing(EngineKind engine) {
    return {.blame = Blame::none, .cause = "none", .verdict = Verdict::pass, .engine = engine};
}

Answer failing(Verdict verdict, Blame blame, const std::string& cause) {
    return {.blame = blame,
            .cause = cause,
            .verdict = verdict,
            .signature = std::string(name_of(verdict)) + ":" + std::string(name_of(blame)),
            .engine = EngineKind::ptx};
}

const Answer wrong_code = failing(Verdict::wrong_result, Blame::cicc, "wrong-code");
const Answer race = failing(Verdict::runtime_fault, Blame::source, "race");

/// As a cell of nvcc 13.0.88, `default` and sm_90.
Result judged(const std::string& line, const Observed& observed) {
    const CaseHeader header = read_case_header("// miscue-case: 1\n// " + line, "a.cu");
    const Result cell{.case_name = "my/case", .profile = "default", .arch = "sm_90"};
    return judge_program(cell, header.expected, failure_on_record(header, "13.0.88", cell),
                         observed);
}

std::string_view verdict_for(const std::string& line, const Observed& observed) {
    const Result cell = judged(line, observed);
    EXPECT_EQ(cell.failure != nullptr, standing_of(cell.verdict) == Standing::failed) << line;
    return name_of(cell.verdict);
}

TEST(ProgramVerdict, AFailureIsExpectedOnlyWhereAndAsItIsOnRecord) {
    for (const char* line :
         {"fails: 13.0 -> wrong-result:cicc", "fails: 12.0+ sm_90 default -> wrong-result:ci...",
          "fails: 13.0.88 -> wrong-result:cicc:my/case"}) {
        EXPECT_EQ(verdict_for(line, {wrong_code}), "expected-failure") << line;
    }
    for (const char* line :
         {"fails: 12.9 -> wrong-result:cicc", "fails: 13.0 sm_80 -> wrong-result:cicc",
          "fails: 13.0 debug -> wrong-result:cicc", "fails: 13.0 -> wrong-result:ci"}) {
        EXPECT_EQ(verdict_for(line, {wrong_code}), "wrong-result") << line;
    }
}

TEST(ProgramVerdict, AnotherFailureSaysWhatWasOnRecord) {
    const Result cell = judged("fails: 13.0 -> wrong-result:cicc", {race});
    EXPECT_EQ(cell.verdict, Verdict::runtime_fault);
    EXPECT_THAT(cell.reason, testing::HasSubstr("not the failure on record, `wrong-result:cicc`"));
    EXPECT_EQ(cell.failure->signature, "runtime-fault:source:my/case");
}

TEST(ProgramVerdict, WithoutClangAFailureOnRecordIsNeitherConfirmedNorNew) {
    const Observed unsure{failing(Verdict::wrong_result, Blame::undecided, "needs-source-engine")};
    EXPECT_EQ(verdict_for("fails: 13.0 -> wrong-result:cicc", unsure), "unsupported");
    EXPECT_EQ(verdict_for("fails: 12.9 -> wrong-result:cicc", unsure), "wrong-result");
    EXPECT_EQ(verdict_for("fails: 13.0 -> compiler-crash:cicc", unsure), "wrong-result");
}

TEST(ProgramVerdict, APassIsUnexpectedOnlyOnAnEngineThatCouldShowTheFault) {
    const Observed simulated{passing(EngineKind::ptx)};
    EXPECT_EQ(verdict_for("fails: 13.0 -> wrong-result:cicc", simulated), "unexpected-pass");
    EXPECT_EQ(verdict_for("fails: 13.0 -> compiler-crash:ptxas", simulated), "unexpected-pass");
    EXPECT_EQ(verdict_for("fails: 13.0 -> wrong-result:ptxas", simulated), "not-run");
    EXPECT_EQ(verdict_for("expect: blame ptxas", simulated), "not-run");
    EXPECT_EQ(verdict_for("fails: 13.0 -> wrong-result:ptxas", {passing(EngineKind::gpu)}),
              "unexpected-pass");
}

TEST(ProgramVerdict, ABlameMustHaveItsCauseAndPlace) {
    const std::string line = "expect: blame source or undecided, cause race, at \"tile[\"";
    EXPECT_EQ(verdict_for(line, {.answer = race, .blamed_line = "tile[i] = 0;"}), "pass");
    EXPECT_EQ(verdict_for(line, {.answer = race, .blamed_line = "return;"}), "runtime-fault");
    EXPECT_EQ(verdict_for("expect: blame source, cause misaligned", {race}), "runtime-fault");
    EXPECT_EQ(verdict_for(line, {wrong_code}), "wrong-result");
    EXPECT_EQ(verdict_for(line, {passing(EngineKind::ptx)}), "unexpected-pass");
}

TEST(ProgramVerdict, AProgramThatFailsByItsLogicPassesOnlyIfThatIsExpected) {
    const Observed logic{failing(Verdict::wrong_result, Blame::none, "logic")};
    EXPECT_EQ(verdict_for("expect: pass", logic), "wrong-result");
    EXPECT_EQ(verdict_for("expect: blame none", logic), "wrong-result");
    EXPECT_EQ(verdict_for("expect: blame none, cause logic", logic), "pass");
}

TEST(ProgramVerdict, ACheckThatGaveUpIsNeitherAPassNorAFinding) {
    const Observed hole{failing(Verdict::unsupported, Blame::undecided, "uncovered-call")};
    for (const char* line :
         {"expect: pass", "expect: blame source", "fails: 13.0 -> wrong-result:cicc"}) {
        EXPECT_EQ(verdict_for(line, hole), "unsupported") << line;
    }
}

TEST(ProgramVerdict, AnErrorMustBeARefusalWithThoseWords) {
    const std::string line = "expect: error \"too big\"";
    const Answer refusal = failing(Verdict::rejected, Blame::source, "compile-error");
    const Answer crash = failing(Verdict::compiler_crash, Blame::cicc, "crash");
    EXPECT_EQ(verdict_for(line, {refusal, "error: too big"}), "pass");
    EXPECT_EQ(verdict_for(line, {refusal, "error: too small"}), "rejected");
    EXPECT_EQ(verdict_for(line, {crash, "error: too big"}), "compiler-crash");
    EXPECT_EQ(verdict_for(line, {passing(EngineKind::none)}), "unexpected-pass");
}

TEST(ProgramVerdict, OutputThatIsMissingIsAWrongResult) {
    Answer answer = passing(EngineKind::ptx);
    answer.program_output = "sum 3\n";
    EXPECT_EQ(verdict_for("expect: output \"sum 3\"", {answer}), "pass");
    EXPECT_EQ(verdict_for("expect: output \"sum 4\"", {answer}), "wrong-result");
}

}  // namespace
}  // namespace miscue::test
