#include "fuzz/operations/types.hpp"

#include <algorithm>

#include <gmock/gmock.h>

namespace miscue::fuzz {
namespace {

TEST(Types, WritesLiteralsOfTheExactTypeAndValue) {
    EXPECT_EQ(literal(Type::boolean, 1), "true");
    EXPECT_EQ(literal(Type::i8, 0xfd), "(signed char)-3");
    EXPECT_EQ(literal(Type::u32, 7), "7u");
    EXPECT_EQ(literal(Type::i32, 0x80000000), "-0x7fffffff - 1");
    EXPECT_EQ(literal(Type::i64, ~Bits{0}), "-1ll");
    EXPECT_EQ(literal(Type::u64, ~Bits{0}), "0xffffffffffffffffull");
    EXPECT_EQ(literal(Type::f32, 0x80000000), "-0.0f");
    EXPECT_EQ(literal(Type::f32, 0x3dcccccd), "0.1f");
    EXPECT_EQ(literal(Type::f32, 1), "__uint_as_float(0x1u)");
    EXPECT_EQ(literal(Type::f64, bits_of_real(Type::f64, 1e300)), "1e+300");
    EXPECT_EQ(literal(Type::f16, 0x3c00), "__ushort_as_half(0x3c00)");
}

TEST(Types, KnowsWhichTextsNeedParentheses) {
    for (const char* text : {"a", "1.5f", "min(a, b + 1)", "(a + b)"}) {
        EXPECT_TRUE(binds_tightly(text)) << text;
    }
    for (const char* text : {"-1", "(short)3", "(int)(a)", "f(a) + g(b)", "a ? b : c"}) {
        EXPECT_FALSE(binds_tightly(text)) << text;
    }
}

TEST(Types, TakesAllNansAsOneValueAndZerosAsTwo) {
    EXPECT_TRUE(same_value(Type::f16, 0x7e00, 0xffff));
    EXPECT_FALSE(same_value(Type::bf16, 0x7e00, 0xffff));
    EXPECT_FALSE(same_value(Type::f32, 0x7f800000, 0x7f800001));
    EXPECT_FALSE(same_value(Type::f32, 0, 0x80000000));
    EXPECT_FALSE(same_value(Type::u32, 0x7fc00000, 0x7fffffff));
}

TEST(Types, RandomValuesFitAndReachEveryBoundary) {
    Random random(1);
    for (const Type type : all_types) {
        std::vector<Bits> seen(10000);
        for (Bits& value : seen) value = random_value(type, random);
        std::ranges::sort(seen);
        EXPECT_LE(seen.back(), mask_of(type));
        for (const Bits boundary : boundary_values(type)) {
            EXPECT_TRUE(std::ranges::binary_search(seen, boundary)) << literal(type, boundary);
        }
    }
}

TEST(Random, FollowsTheWeights) {
    Random random(1);
    std::array<int, 4> counts{};
    for (int i = 0; i < 4000; ++i) ++counts.at(random.weighted(std::array{0U, 1U, 0U, 3U}));
    EXPECT_EQ(counts[0] + counts[2], 0);
    EXPECT_NEAR(counts[1], 1000, 100);
}

}  // namespace
}  // namespace miscue::fuzz
