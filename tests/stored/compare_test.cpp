#include "base/results/caveat.hpp"
#include "base/results/observation.hpp"
#include "runner/upgrade/compare_runs.hpp"

#include <deque>

#include "base/results/observation.hpp"
#include "reports/upgrade/comparison_text.hpp"
#include "runner/judge/expectation.hpp"
#include "runner/run/program_verdict.hpp"
#include "runner/stored/stored_run.hpp"
#include "tests/stored/toy_runs.hpp"

namespace miscue::test {
namespace {

using testing::ElementsAre;
using testing::EndsWith;
using testing::HasSubstr;

/// The cell as the judge leaves it when a fault of ptxas is on record for it.
Result on_record(Result cell, const std::string& cause = "") {
    const KnownFault fault{"old-friend", Blame::ptxas, cause};
    const auto surprise = apply_known_fault(&fault, cause, cell);
    cell.failure = surprise ? std::make_shared<const Failure>(*surprise) : nullptr;
    return cell;
}

Result built_only(const std::string& name, const std::string& toolkit) {
    Result cell = untested(name, toolkit);
    cell.code = "digest";
    return cell;
}

class Compare : public testing::Test {
protected:
    Comparison of_runs(RunRecord before, RunRecord after, std::optional<double> limit = {}) {
        const RunRecord& old_run = runs.emplace_back(std::move(before));
        const RunRecord& new_run = runs.emplace_back(std::move(after));
        return compare_runs({&old_run, "", "old"}, {&new_run, "", "new"}, "", limit);
    }

    /// The decision, the kinds of change and the gaps, beside a cell that passes on both sides.
    std::string outcome(std::vector<Result> before, std::vector<Result> after) {
        before.push_back(passing("steady", "12.8"));
        after.push_back(passing("steady", "12.9"));
        RunRecord old_run = run_of(std::move(before));
        RunRecord new_run = run_of(std::move(after));
        old_run.kind = new_run.kind = kind;
        const Comparison comparison = of_runs(old_run, new_run);
        Words words{std::string(name_of(comparison.decision))};
        for (const Change& change : comparison.changes) words.emplace_back(name_of(change.kind));
        words.insert(words.end(), comparison.gaps.size(), "gap");
        return join(words, " ");
    }

    std::deque<RunRecord> runs;
    std::string kind = "run";
};

TEST_F(Compare, SortsFailuresIntoNewFixedChangedAndUnchanged) {
    EXPECT_EQ(outcome({}, {}), "go");
    EXPECT_EQ(outcome({passing("a", "12.8")}, {wrong("a", "12.9")}), "no-go new");
    EXPECT_EQ(outcome({passing("a", "12.8")}, {crashing("a", "12.9")}), "no-go new");
    EXPECT_EQ(outcome({wrong("a", "12.8")}, {passing("a", "12.9")}), "go fixed");
    EXPECT_EQ(outcome({wrong("a", "12.8")}, {wrong("a", "12.9")}), "go unchanged");
    EXPECT_EQ(outcome({crashing("a", "12.8")}, {wrong("a", "12.9")}), "no-go changed");
}

TEST_F(Compare, AnOldSignatureInACellThatPassedIsNew) {
    EXPECT_EQ(outcome({crashing("a", "12.8"), passing("b", "12.8")},
                      {crashing("a", "12.9"), crashing("b", "12.9")}),
              "no-go new unchanged");
}

TEST_F(Compare, AFailureInACellThatTheOldSideLacksIsNewUnlessItsCaseHadIt) {
    EXPECT_EQ(
        outcome({wrong("a", "12.8")}, {wrong("a", "12.9"), on_arch(wrong("a", "12.9"), "sm_120")}),
        "go unchanged");
    const Comparison comparison =
        of_runs(run_of({passing("a", "12.8", EngineKind::ptx)}), run_of({wrong("a", "12.9")}));
    EXPECT_EQ(comparison.decision, Decision::no_go);
    EXPECT_THAT(comparison_text(comparison), HasSubstr("may not be new"));
}

TEST_F(Compare, WhatIsOnRecordMakesNoDifference) {
    EXPECT_EQ(outcome({passing("a", "12.8")}, {on_record(wrong("a", "12.9"))}), "no-go new");
    EXPECT_EQ(outcome({on_record(wrong("a", "12.8"))}, {wrong("a", "12.9")}), "go unchanged");
    EXPECT_EQ(outcome({wrong("a", "12.8")}, {on_record(wrong("a", "12.9"))}), "go unchanged");
    EXPECT_EQ(outcome({on_record(wrong("a", "12.8"))}, {passing("a", "12.9")}), "go fixed");
    EXPECT_EQ(outcome({on_record(wrong("a", "12.8"))}, {crashing("a", "12.9")}), "no-go changed");
    EXPECT_EQ(outcome({wrong("a", "12.8")}, {on_record(passing("a", "12.9"))}), "go fixed");
    EXPECT_EQ(outcome({passing("a", "12.8")}, {on_record(passing("a", "12.9"))}), "go");

    const auto faulting = [](const char* toolkit) {
        return failing(passing("a", toolkit), Verdict::runtime_fault, "runtime-fault:a:misaligned");
    };
    EXPECT_EQ(outcome({on_record(faulting("12.8"), "misaligned")}, {faulting("12.9")}),
              "go unchanged");
}

TEST_F(Compare, AProgramsExpectedFailureHasTheSignatureThatItWouldHaveAsAFinding) {
    for (const Verdict verdict :
         {Verdict::compiler_crash, Verdict::rejected, Verdict::wrong_result, Verdict::timeout}) {
        const RecordedFailure recorded{.signature = fmt::format("{}:cicc:why", name_of(verdict))};
        const Observed observed{
            {.blame = Blame::cicc, .verdict = verdict, .signature = recorded.signature}};
        const Result known = judge_program(passing("a", "12.9"), {}, &recorded, observed);
        const Result found = judge_program(passing("a", "12.9"), {}, nullptr, observed);
        ASSERT_EQ(known.verdict, Verdict::expected_failure);
        const Result restated = restated_as_failure(known);
        EXPECT_EQ(restated.verdict, verdict);
        EXPECT_EQ(restated.failure->signature, found.failure->signature);
        EXPECT_EQ(restated.failure->blame, Blame::cicc);
    }
}

TEST_F(Compare, CodeThatMustBeRefusedAndNoLongerIsIsARegression) {
    EXPECT_EQ(outcome({passing("a", "12.8")},
                      {failing(passing("a", "12.9"), Verdict::unexpected_pass, "x")}),
              "no-go new");
}

TEST_F(Compare, FlakyIsNoFix) {
    EXPECT_EQ(outcome({wrong("a", "12.8")}, {flaky("a", "12.9")}), "go changed");
    EXPECT_EQ(outcome({flaky("a", "12.8")}, {passing("a", "12.9")}), "go");
    EXPECT_EQ(outcome({flaky("a", "12.8")}, {wrong("a", "12.9")}), "no-go changed");
    EXPECT_EQ(outcome({passing("a", "12.8")}, {flaky("a", "12.9")}), "no-go new");
}

TEST_F(Compare, TestingLessIsNeverGoAndNeverAFix) {
    for (const Result& before : {passing("a", "12.8"), wrong("a", "12.8")}) {
        EXPECT_EQ(outcome({before}, {}), "undecided gap");
        EXPECT_EQ(outcome({before}, {untested("a", "12.9", Verdict::unsupported)}),
                  "undecided gap");
        EXPECT_EQ(outcome({before}, {built_only("a", "12.9")}), "undecided gap");
        EXPECT_EQ(outcome({before}, {passing("a", "12.9", EngineKind::ptx)}), "undecided gap");
    }
    EXPECT_EQ(outcome({wrong("a", "12.8")}, {wrong("a", "12.9", EngineKind::ptx)}),
              "undecided unchanged gap");
    EXPECT_EQ(outcome({passing("a", "12.8"), passing("b", "12.8")}, {wrong("b", "12.9")}),
              "no-go new gap");
}

TEST_F(Compare, TestingAsMuchOrMoreIsNoGap) {
    EXPECT_EQ(outcome({untested("a", "12.8")}, {untested("a", "12.9")}), "go");
    EXPECT_EQ(outcome({passing("a", "12.8", EngineKind::ptx)},
                      {passing("a", "12.9"), passing("b", "12.9")}),
              "go");
    EXPECT_EQ(outcome({crashing("a", "12.8")}, {built_only("a", "12.9")}), "go fixed");
}

TEST_F(Compare, SassLiesBetweenPtxAndAGpu) {
    const Result before = passing("a", "12.8", EngineKind::sass);
    EXPECT_EQ(outcome({before}, {passing("a", "12.9", EngineKind::ptx)}), "undecided gap");
    EXPECT_EQ(outcome({before}, {passing("a", "12.9")}), "go");
    EXPECT_EQ(outcome({passing("a", "12.8")}, {passing("a", "12.9", EngineKind::sass)}),
              "undecided gap");
}

TEST_F(Compare, ACaveatIsNoPartOfAKnownFaultsSignature) {
    const Result faulting = failing(passing("a", "12.8", EngineKind::sass), Verdict::runtime_fault,
                                    "runtime-fault:a:misaligned");
    Result expected = on_record(faulting, "misaligned");
    add_unchecked_caveat(expected);
    EXPECT_EQ(fault_signature(expected), fault_signature(faulting));
}

TEST_F(Compare, AnIncompleteRunOnEitherSideIsUndecided) {
    const RunRecord whole = run_of({passing("a", "12.8")});
    RunRecord lone = whole;
    lone.shard = {1, 2};
    RunRecord stopped = whole;
    stopped.planned_cells = 2;
    for (const RunRecord& part : {lone, stopped}) {
        EXPECT_EQ(of_runs(whole, part).decision, Decision::undecided);
        EXPECT_EQ(of_runs(part, whole).decision, Decision::undecided);
        EXPECT_EQ(of_runs(part, part).decision, Decision::undecided);
    }
    const RunRecord idle = run_of({untested("a", "12.8")});
    EXPECT_EQ(of_runs(idle, idle).why, "no cell was tested on both sides");
    Result broken = untested("a", "12.9");
    broken.setup_error = true;
    EXPECT_EQ(outcome({untested("a", "12.8")}, {broken}), "undecided gap");
}

TEST_F(Compare, RunsWithSeveralToolkitsPairLikeWithLike) {
    const RunRecord before = run_of({passing("a", "12.8.93"), wrong("a", "12.9.41")});
    EXPECT_EQ(of_runs(before, run_of({wrong("a", "12.9.86"), passing("a", "12.8.93")})).decision,
              Decision::go);
    EXPECT_EQ(of_runs(before, run_of({wrong("a", "12.8.93"), passing("a", "12.9.41")})).decision,
              Decision::no_go);
    EXPECT_EQ(of_runs(before, run_of({wrong("a", "12.9.41"), passing("a", "13.0.88")})).decision,
              Decision::undecided);
    EXPECT_THAT(refusal_of([&] { of_runs(before, run_of({passing("a", "13.0.88")})); }),
                HasSubstr("no toolkit of `old`"));
}

TEST_F(Compare, AToolkitIsNamedByWholePartsOfItsVersion) {
    const RunRecord run = run_of({passing("a", "12.1.105"), wrong("a", "12.10.1")});
    const auto from = [&](const char* toolkit) {
        return compare_runs({&run, toolkit, "run"}, {&run, "12.10", "run"}, "");
    };
    EXPECT_EQ(decision_line(from("12.1")),
              "no-go for 12.1.105 -> 12.10.1: 1 new finding (wrong-result:a)");
    EXPECT_THAT(refusal_of([&] { from("12"); }), HasSubstr("more than one toolkit `12`"));
    EXPECT_THAT(refusal_of([&] { from("13"); }), HasSubstr("it has 12.1.105, 12.10.1"));
}

TEST_F(Compare, AKnownCrashInAFolderOfTheFirstReleaseIsARegression) {
    const RunRecord run = read_run(old_release_runs / "known");
    EXPECT_THAT(
        comparison_text(compare_runs({&run, "12.8"}, {&run, "12.9"}, "")),
        EndsWith("1 new finding (compiler-crash:cicc:SIGSEGV in known/empty-member-init)\n"));
    EXPECT_EQ(compare_runs({&run, "12.9"}, {&run, "12.8"}, "").decision, Decision::go);
}

TEST_F(Compare, EveryScannedFileMustBuild) {
    kind = "scan";
    EXPECT_EQ(outcome({untested("a", "12.8")}, {untested("a", "12.9")}), "undecided gap");
    EXPECT_EQ(outcome({untested("a", "12.8")}, {passing("a", "12.9")}), "go");
    RunRecord broken = run_of({crashing("a", "12.8")});
    broken.kind = kind;
    EXPECT_EQ(of_runs(broken, broken).decision, Decision::undecided);
    EXPECT_THAT(refusal_of([&] { of_runs(run_of({}), broken); }), HasSubstr("by `scan`"));
}

TEST_F(Compare, ABuildThatTimesOutOnBothSidesWasNotTested) {
    const auto slow = [](const char* toolkit, EngineKind engine = EngineKind::none) {
        return failing(passing("a", toolkit, engine), Verdict::timeout, "timeout:a");
    };
    EXPECT_EQ(outcome({slow("12.8")}, {slow("12.9")}), "undecided unchanged gap");
    EXPECT_EQ(outcome({slow("12.8", EngineKind::gpu)}, {slow("12.9", EngineKind::gpu)}),
              "go unchanged");
    kind = "scan";
    EXPECT_EQ(outcome({slow("12.8")}, {slow("12.9")}), "undecided unchanged gap");
}

TEST_F(Compare, KernelsOfDifferentArchsMeetNoLimitOnGrowth) {
    const auto built_for = [](const char* arch) {
        Result cell = passing("a.cu", "12.8", EngineKind::none);
        cell.measures = std::make_shared<const BuildMeasures>(BuildMeasures{1, {{"k", arch, 8}}});
        return run_of({cell});
    };
    const Comparison unlimited = of_runs(built_for("sm_52"), built_for("sm_75"));
    EXPECT_EQ(unlimited.decision, Decision::go);
    EXPECT_THAT(unlimited.notes, ElementsAre(HasSubstr("different archs")));
    EXPECT_EQ(of_runs(built_for("sm_52"), built_for("sm_75"), 10).decision, Decision::undecided);
}

TEST_F(Compare, CampaignsAreComparedBySignatureAndNeverGiveGo) {
    kind = "fuzz";
    EXPECT_EQ(outcome({}, {}), "undecided gap");
    EXPECT_EQ(outcome({}, {crashing("seed-2", "12.9")}), "no-go new gap");
    EXPECT_EQ(outcome({crashing("seed-1", "12.8")}, {crashing("seed-2", "12.9")}),
              "undecided unchanged gap gap");
}

TEST_F(Compare, GrowthIsReportedAndBlocksOnlyPastALimit) {
    const auto costing = [](double seconds, std::uint64_t registers, std::uint64_t spills) {
        Result cell = passing("a.cu", "12.8", EngineKind::none);
        cell.measures = std::make_shared<const BuildMeasures>(
            BuildMeasures{seconds, {{"k", "sm_90", registers, spills}, {"k", "sm_80", 99}}});
        return run_of({cell});
    };
    const auto grown = [&](const RunRecord& after) {
        Words measures;
        for (const Growth& growth : of_runs(costing(10, 40, 0), after).growths)
            measures.push_back(growth.measure);
        return measures;
    };
    EXPECT_THAT(grown(costing(12, 39, 0)), ElementsAre());
    EXPECT_THAT(grown(costing(20, 44, 8)), ElementsAre("spill-bytes", "cpu-seconds", "registers"));
    EXPECT_THAT(of_runs(costing(0.3, 40, 0), costing(0.9, 40, 0)).growths, ElementsAre());
    EXPECT_EQ(of_runs(costing(10, 40, 0), costing(20, 44, 8)).decision, Decision::go);
    EXPECT_EQ(of_runs(costing(10, 40, 0), costing(10, 44, 0), 10).decision, Decision::go);
    EXPECT_EQ(of_runs(costing(10, 40, 0), costing(10, 45, 0), 10).decision, Decision::no_go);
}

}  // namespace
}  // namespace miscue::test
