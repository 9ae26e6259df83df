#include "runner/fuzz/causes.hpp"

#include <gmock/gmock.h>

#include "runner/fuzz/steering.hpp"
#include "runner/fuzz/study.hpp"

namespace miscue::fuzz {
namespace {

const Symptom from_ptxas{.verdict = Verdict::wrong_result, .stage = Blame::ptxas, .engine = EngineKind::gpu};

TEST(Causes, ALeadIsExplainedOnlyByAWholeShapeThatFailsAlikeInItsColumn) {
    const std::vector<Specimen> known{{.symptom = from_ptxas, .features = {"neg.i16", "cast.i16.i32"}, .shows = {{"a", true}, {"b", false}}}};
    Lead lead{.column = "a", .symptom = from_ptxas, .features = {"cast.i16.i32", "loop", "neg.i16"}};
    EXPECT_TRUE(is_explained(lead, known));
    lead.column = "b";
    EXPECT_FALSE(is_explained(lead, known));
    lead.column = "a";
    lead.symptom.stage = Blame::cicc;
    EXPECT_FALSE(is_explained(lead, known));
    EXPECT_FALSE(is_explained({.column = "a", .symptom = from_ptxas, .features = {"neg.i16"}}, known));
}

TEST(Steering, KeepsEveryShapeOutAndLosesNoFeature) {
    const std::vector<Specimen> known{{.features = {"neg.i16", "cast.i16.i32"}}, {.features = {"loop", "break", "lt.u32"}}};
    const Steering steering(known, {{"loop", 0.6}});
    std::map<std::string, int> left_out;
    for (std::uint64_t seed = 0; seed < 100; ++seed) {
        const Features without = steering.left_out_of(seed);
        for (const std::string& feature : without) ++left_out[feature];
        Lead lead;
        for (const auto& [feature, uses] : features_of(generate({seed, without}))) lead.features.insert(feature);
        EXPECT_FALSE(is_explained(lead, known)) << seed;
    }
    EXPECT_THAT(left_out, testing::Each(testing::Pair(testing::_, testing::Lt(80))));
    EXPECT_LT(left_out["loop"], left_out["break"]);
}

TEST(Opcodes, AreReadFromGuardedAndInlineInstructionsToo) {
    EXPECT_THAT(telling_opcodes(".reg .b16 %rs<3>;\n\tld.global.u16 \t%rs1, [%rd1];\n\tneg.s16 \t%rs2, %rs1;\n"
                                "\t@%p1 bra \t$L__BB0_2;\n\t{add.f16 %rs1,%rs2,%rs3;\n}\n\t// note;\n\tret;\n"),
                testing::ElementsAre("add.f16", "bra", "neg.s16"));
}

}  // namespace
}  // namespace miscue::fuzz
