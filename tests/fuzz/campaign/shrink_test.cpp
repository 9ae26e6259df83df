#include "runner/fuzz/shrink.hpp"

#include <gmock/gmock.h>

namespace miscue::fuzz {
namespace {

const Symptom wrong{
    .verdict = Verdict::wrong_result, .stage = Blame::ptxas, .engine = EngineKind::gpu};
const Symptom crash{.verdict = Verdict::compiler_crash, .stage = Blame::cicc, .detail = "SIGSEGV"};

Subject first_with(const std::string& feature) {
    for (std::uint64_t seed = 0;; ++seed) {
        const Program program = generate({.seed = seed});
        const auto features = features_of(program);
        if (features.contains(feature) && features.size() > 15) return {program, *expect(program)};
    }
}

/// A compiler that gets one feature wrong, and fails otherwise on what lacks it.
Tester failing_on(const std::string& feature, const Symptom& symptom, const Symptom& otherwise,
                  int& compiles) {
    return [=, &compiles](std::span<const Subject> subjects) {
        ++compiles;
        std::vector<Symptom> symptoms;
        for (const Subject& subject : subjects) {
            EXPECT_TRUE(expect(subject.program)) << "an undefined program was offered";
            symptoms.push_back(features_of(subject.program).contains(feature) ? symptom
                                                                              : otherwise);
        }
        return symptoms;
    };
}

TEST(Shrink, LeavesOnlyWhatTheFaultNeedsInFewCompiles) {
    int compiles = 0;
    const auto shrunk =
        shrink({first_with("xor.u32"), wrong},
               failing_on("xor.u32", wrong, {Verdict::pass}, compiles), Clock::time_point::max());
    ASSERT_TRUE(shrunk);
    EXPECT_THAT(features_of(shrunk->subject.program),
                testing::ElementsAre(testing::Pair("xor.u32", 1)));
    EXPECT_LT(compiles, 30);
}

TEST(Shrink, DoesNotSlipToAnotherSymptom) {
    int compiles = 0;
    const auto shrunk =
        shrink({first_with("loop"), crash}, failing_on("loop", crash, wrong, compiles),
               Clock::time_point::max());
    ASSERT_TRUE(shrunk);
    EXPECT_TRUE(shrunk->symptom.is_like(crash));
    EXPECT_EQ(features_of(shrunk->subject.program).at("loop"), 1);
}

TEST(Shrink, GivesNothingAfterItsDeadline) {
    int compiles = 0;
    EXPECT_FALSE(shrink({first_with("loop"), wrong},
                        failing_on("loop", wrong, {Verdict::pass}, compiles),
                        Clock::time_point::min()));
    EXPECT_EQ(compiles, 0);
}

}  // namespace
}  // namespace miscue::fuzz
