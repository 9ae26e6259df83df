#include "reference/random.hpp"

#include <cmath>
#include <set>

#include <gmock/gmock.h>

namespace miscue::reference {
namespace {

std::set<std::uint64_t> bits_drawn(Scalar type, FloatRange range) {
    Random random(7);
    std::set<std::uint64_t> seen;
    for (int i = 0; i < 2000; ++i) seen.insert(random.mixed(type, range).bits);
    return seen;
}

TEST(Random, IsSplitMix64) {
    Random random(0);
    EXPECT_EQ(random.bits(), 0xe220a8397b1dcdaf);
    EXPECT_EQ(random.bits(), 0x6e789e6aa1b965f4);
}

TEST(Random, ReachesEveryValueBelowTheLimit) {
    Random random(1);
    std::set<std::size_t> seen;
    for (int i = 0; i < 200; ++i) seen.insert(random.below(5));
    EXPECT_THAT(seen, testing::ElementsAre(0, 1, 2, 3, 4));
}

TEST(Random, MixesTheEndsOfEachWidthWithOrdinaryIntegers) {
    const std::set<std::uint64_t> seen = bits_drawn(Scalar::i32, FloatRange::any);
    const std::set<std::uint64_t> ends{0,      1,      0xffffffff, 0x7fffffff, 0x80000000,
                                       0x7fff, 0xffff, 0xffff8000, 0x7f,       0xffffff80};
    EXPECT_THAT(seen, testing::IsSupersetOf(ends));
    EXPECT_GT(seen.size(), 1000);
}

TEST(Random, OnlyTheWidestFloatRangeHasNan) {
    const std::set<std::uint64_t> specials{0x80000000, 1, 0x7f7fffff, 0xff800000};
    EXPECT_THAT(bits_drawn(Scalar::f32, FloatRange::any), testing::Contains(0x7fc00000));
    const std::set<std::uint64_t> seen = bits_drawn(Scalar::f32, FloatRange::not_nan);
    EXPECT_THAT(seen, testing::IsSupersetOf(specials));
    for (const std::uint64_t bits : seen) ASSERT_FALSE(std::isnan(float_value(Scalar::f32, bits)));
}

TEST(Random, ModerateFloatsStayInTheirRange) {
    for (const Scalar type : {Scalar::f16, Scalar::f32, Scalar::f64}) {
        EXPECT_EQ(bits_drawn(type, FloatRange::divisor).count(0), 0);
        std::set<std::uint64_t> seen = bits_drawn(type, FloatRange::moderate);
        EXPECT_EQ(seen.erase(0), 1);
        for (const std::uint64_t bits : seen) {
            const double magnitude = std::abs(float_value(type, bits));
            ASSERT_TRUE(magnitude >= 1.0 / 16 && magnitude < 32) << magnitude;
        }
    }
}

}  // namespace
}  // namespace miscue::reference
