#include "runner/fuzz/causes.hpp"

#include <gmock/gmock.h>

#include "runner/fuzz/opcodes.hpp"
#include "runner/fuzz/steering.hpp"

namespace miscue::fuzz {
namespace {

const Symptom from_ptxas{
    .verdict = Verdict::wrong_result, .stage = Blame::ptxas, .engine = EngineKind::gpu};

TEST(Causes, ALeadIsExplainedOnlyByAWholeShapeThatFailsAlikeInItsColumn) {
    const std::vector<Specimen> known{{.symptom = from_ptxas,
                                       .features = {"neg.i16", "cast.i16.i32"},
                                       .shows = {{"a", true}, {"b", false}}}};
    Lead lead{
        .column = "a", .symptom = from_ptxas, .features = {"cast.i16.i32", "loop", "neg.i16"}};
    EXPECT_TRUE(is_explained(lead, known));
    lead.column = "b";
    EXPECT_FALSE(is_explained(lead, known));
    lead.column = "a";
    lead.symptom.stage = Blame::cicc;
    EXPECT_FALSE(is_explained(lead, known));
    EXPECT_FALSE(
        is_explained({.column = "a", .symptom = from_ptxas, .features = {"neg.i16"}}, known));
}

TEST(Steering, KeepsEveryShapeOutAndLosesNoFeature) {
    const std::vector<Specimen> known{{.features = {"neg.i16", "cast.i16.i32"}},
                                      {.features = {"loop", "break", "lt.u32"}}};
    const Steering steering(known, {{"loop", 0.6}});
    std::map<std::string, int> left_out;
    for (std::uint64_t seed = 0; seed < 100; ++seed) {
        const Features without = steering.left_out_of(seed);
        for (const std::string& feature : without) ++left_out[feature];
        Lead lead;
        for (const auto& [feature, uses] : features_of(generate({seed, without})))
            lead.features.insert(feature);
        EXPECT_FALSE(is_explained(lead, known)) << seed;
    }
    EXPECT_THAT(left_out, testing::Each(testing::Pair(testing::_, testing::Lt(80))));
    EXPECT_LT(left_out["loop"], left_out["break"]);
}

TEST(Opcodes, AreThoseOfOneKernelWithItsGuardedAndInlineInstructions) {
    const char* ptx = R"(
.visible .entry k1(
	.reg .b16 %rs<3>;
	ld.global.u16 %rs1, [%rd1];
	neg.s16 %rs2, %rs1;
	@%p1 bra $L__BB0_2;
	{add.f16 %rs1,%rs2,%rs3;
}
	// note;
	ret;
.visible .entry k10(
	xor.b32 %r1, %r2, %r3;
)";
    EXPECT_THAT(telling_opcodes(ptx, "k1"), testing::ElementsAre("add.f16", "bra", "neg.s16"));
    EXPECT_THAT(telling_opcodes(ptx, "k10"), testing::ElementsAre("xor.b32"));
}

Specimen seen(Features features, std::set<std::string> opcodes, bool shows_under_cicc_o1) {
    Specimen specimen{.symptom = from_ptxas,
                      .features = std::move(features),
                      .shows = {{"cicc-O1", shows_under_cicc_o1}}};
    specimen.symptom.opcodes = std::move(opcodes);
    return specimen;
}

TEST(Causes, FollowTheFaultThroughItsSpellings) {
    // Five faults of nvcc 13.0, as a campaign on sm_90 reduced them.
    const std::vector<Specimen> reduced{
        seen({"cast.i16.i64", "neg.i16"}, {"cvt.s64.s16", "neg.s16"}, true),
        seen({"max.i32", "wrapping_neg.i32"}, {"max.s32", "neg.s32"}, false),
        seen({"ge.i16", "neg.i16"}, {"neg.s16", "selp.u16", "setp.lt.s16"}, true),
        seen({"abs.f32", "gt.f32"}, {"abs.f32", "selp.u16", "setp.gt.f32"}, false),
        seen({"add.i16", "cast.i16.bool"}, {"neg.s16", "selp.u16", "setp.ne.s16"}, true),
        seen({"min.i32", "neg.i32"}, {"min.s32", "neg.s32"}, false),
        seen({"__vneg2", "cast.u32.u8", "sub.u8"}, {"add.u16x2", "cvt.u16.u32", "neg.s16"}, false),
        seen({"min.i16", "neg.i16"}, {"cvt.s32.s16", "min.s32", "neg.s16"}, true),
        seen({"lt.i32", "select.i32", "wrapping_abs.i32"}, {"abs.s32", "bra", "setp.lt.s32"},
             false)};
    std::vector<Specimen> grouped;
    std::vector<std::size_t> causes;
    for (Specimen specimen : reduced) {
        causes.push_back(specimen.cause = cause_of(specimen, grouped));
        grouped.push_back(specimen);
    }
    EXPECT_THAT(causes, testing::ElementsAre(0, 1, 0, 2, 0, 1, 3, 0, 4));

    const std::vector<Symptom> marks = marks_of_common_causes(grouped);
    EXPECT_TRUE(bears_a_mark({.symptom = seen({}, {"neg.s16", "xor.b32"}, true).symptom}, marks));
    EXPECT_FALSE(bears_a_mark({.symptom = reduced[1].symptom}, marks));

    Specimen from_cicc = reduced[0];
    from_cicc.symptom.stage = Blame::cicc;
    EXPECT_EQ(cause_of(from_cicc, grouped), 5);
}

TEST(Causes, DoNotDriftAlongAChainOfLikenesses) {
    const std::vector<Specimen> grouped{
        seen({"cast.i16.i64", "neg.i16"}, {"cvt.s64.s16", "neg.s16"}, true),
        seen({"min.i16", "neg.i16"}, {"min.s32", "neg.s16"}, true),
        seen({"lt.i16", "neg.i16", "shr.i32"}, {"neg.s16", "setp.lt.s16", "shr.s32"}, true)};
    const Specimen other = seen({"add.i32", "shr.i32"}, {"add.s32", "shr.s32"}, true);
    ASSERT_TRUE(share_a_cause(other, grouped[2]));
    EXPECT_EQ(cause_of(other, grouped), 1);
}

}  // namespace
}  // namespace miscue::fuzz
