#include <gtest/gtest.h>

#include "runner/check/run_answer.hpp"
#include "runner/pack/packed_programs.hpp"

namespace miscue {
namespace {

class PackedAnswer : public testing::Test {
protected:
    static Answer joined(Answer here, const Answer& packed, bool checks_all = false) {
        here.engine = EngineKind::gpu;
        return with_what_was_packed({here}, {packed}, checks_all).answer;
    }

    const Answer fine = nothing_wrong("none", "");
    const Answer overflow = fault_of_source("signed-overflow", "");
    const Answer cicc = fault_of_compiler(Blame::cicc, "");
    const Answer ptxas = fault_of_compiler(Blame::ptxas, "");
};

TEST_F(PackedAnswer, AFaultOfTheSourceClearsEveryCompiler) {
    EXPECT_EQ(joined(ptxas, overflow).blame, Blame::source);
    EXPECT_EQ(joined(cicc, overflow).blame, Blame::source);
    EXPECT_EQ(joined(ptxas, undecided("restrict", "", "")).blame, Blame::undecided);
}

TEST_F(PackedAnswer, APassStandsUnlessTheCaseAsksForTheWholeCheck) {
    EXPECT_EQ(joined(fine, overflow).verdict, Verdict::pass);
    EXPECT_EQ(joined(fine, overflow, true).cause, "signed-overflow");
}

TEST_F(PackedAnswer, OnlyTheGpuShowsAFaultOfPtxas) {
    EXPECT_EQ(joined(ptxas, fine).blame, Blame::ptxas);
    EXPECT_EQ(joined(ptxas, undecided("timeout", "", "")).blame, Blame::ptxas);
}

TEST_F(PackedAnswer, CiccIsAccusedOnlyByTheWholeCheckAndNeverAgainstTheGpu) {
    const Answer completed = joined(undecided("needs-source-engine", "", ""), cicc);
    EXPECT_EQ(completed.blame, Blame::cicc);
    EXPECT_EQ(completed.engine, EngineKind::gpu);
    EXPECT_EQ(joined(cicc, fine).blame, Blame::undecided);
    EXPECT_EQ(joined(undecided("engines-disagree", "", ""), cicc).blame, Blame::undecided);
}

}  // namespace
}  // namespace miscue
