#include "reference/arithmetic.hpp"

#include <cmath>

#include <gtest/gtest.h>

#include "reference/step.hpp"

namespace miscue::reference {
namespace {

Number single(double value) {
    return Number::from_real(Scalar::f32, value);
}

std::uint64_t half_bits(double value) {
    return Number::from_real(Scalar::f16, value).bits;
}

TEST(Number, OrdersBySignOnlyIfItsTypeHasOne) {
    EXPECT_LT((Number{Scalar::i16, 0x8000}), (Number{Scalar::i16, 1}));
    EXPECT_LT((Number{Scalar::u16, 1}), (Number{Scalar::u16, 0x8000}));
    EXPECT_LT(single(-2), single(-1));
}

TEST(Number, KnowsTheEndsOfEachRange) {
    EXPECT_EQ(Number::lowest(Scalar::i8).text(), "-128");
    EXPECT_EQ(Number::lowest(Scalar::u64).text(), "0");
    EXPECT_EQ(Number::highest(Scalar::i64).text(), "9223372036854775807");
    EXPECT_EQ(Number::lowest(Scalar::f32).bits, 0xff800000);
}

TEST(Number, CastsExtendByTheSignOfTheSource) {
    EXPECT_EQ((Number{Scalar::i8, 0x80}).as(Scalar::u32).bits, 0xffffff80);
    EXPECT_EQ((Number{Scalar::u8, 0x80}).as(Scalar::i32).bits, 0x80);
    EXPECT_EQ((Number{Scalar::u32, 0x12345678}).as(Scalar::i16).bits, 0x5678);
}

TEST(Number, RoundsAWideIntegerToFloatOnce) {
    // Just above the midpoint of two floats, by less than a double can hold.
    const Number wide{Scalar::u64, (1ULL << 60) + (1ULL << 36) + 1};
    EXPECT_EQ(wide.as(Scalar::f32).real(), 0x1p60 + 0x1p37);
}

TEST(Number, RoundsHalvesToEven) {
    EXPECT_EQ(half_bits(1 + 0x1p-11), 0x3c00);
    EXPECT_EQ(half_bits(1 + 3 * 0x1p-11), 0x3c02);
    EXPECT_EQ(half_bits(2 - 0x1p-12), 0x4000);
    EXPECT_EQ(half_bits(65519), 0x7bff);
    EXPECT_EQ(half_bits(-65520), 0xfc00);
    EXPECT_EQ(half_bits(0x1p-25), 0);
}

TEST(Number, EveryHalfSurvivesARoundTrip) {
    for (std::uint64_t bits = 0; bits <= 0xffff; ++bits) {
        const double value = Number{Scalar::f16, bits}.real();
        if (std::isnan(value)) continue;
        ASSERT_EQ(half_bits(value), bits);
    }
}

TEST(Arithmetic, IntegersWrapAround) {
    const Number lowest = Number::lowest(Scalar::i16);
    EXPECT_EQ(absolute(lowest), lowest);
    EXPECT_EQ(distance(lowest, Number::highest(Scalar::i16)).text(), "-1");
    EXPECT_EQ(product(whole(Scalar::u8, 200), whole(Scalar::u8, 2)).text(), "144");
    EXPECT_EQ(quotient(whole(Scalar::i8, -20), whole(Scalar::i8, 7), {}).value.text(), "-2");
}

TEST(Arithmetic, AMultiplyAddMayBeFusedOnlyWithContraction) {
    // The square is 1 + 2^-11 + 2^-24, and rounding it loses the last term.
    const Number x = single(1 + 0x1p-12);
    const Bounded loose = multiply_add(x, x, single(-1), {.contraction = true});
    const Bounded strict = multiply_add(x, x, single(-1), {.contraction = false});
    EXPECT_EQ(strict.value.real(), 0x1p-11);
    EXPECT_EQ(strict.bound, 0);
    EXPECT_EQ(loose.value, strict.value);
    EXPECT_EQ(loose.bound, 0x1p-24);
}

TEST(Arithmetic, OnlyFloatDivisionIsEverApproximate) {
    const FloatMode fast{.approximate = true};
    EXPECT_EQ(quotient(single(1), single(3), {}).value.bits, 0x3eaaaaab);
    EXPECT_EQ(quotient(single(1), single(3), {}).bound, 0);
    EXPECT_EQ(quotient(whole(Scalar::f64, 1), whole(Scalar::f64, 3), fast).bound, 0);
    const double ulps = quotient(single(1), single(3), fast).bound / 0x1p-25;
    EXPECT_GE(ulps, 2.5);
    EXPECT_LT(ulps, 5);
}

TEST(Arithmetic, OnlyASubnormalMayBeFlushed) {
    const FloatMode flushing{.flush_to_zero = true};
    EXPECT_EQ(sign_change(single(-0x1p-127), flushing).bound, 0x1p-127);
    EXPECT_EQ(sign_change(single(-0x1p-126), flushing).bound, 0);
    EXPECT_EQ(sign_change(single(-0x1p-127), {}).bound, 0);
}

TEST(Step, FollowsWorkedExamples) {
    const auto after = [](Step::Kind kind, Scalar type, int value) {
        return Step{kind, type, type}.apply(whole(type, value)).text();
    };
    EXPECT_EQ(after(Step::Kind::magnitude, Scalar::i32, -40), "40");
    EXPECT_EQ(after(Step::Kind::magnitude, Scalar::i8, -128), "-128");
    EXPECT_EQ(after(Step::Kind::negate, Scalar::u16, 1), "65535");
    EXPECT_EQ(after(Step::Kind::clamp, Scalar::i16, -300), "-70");
    EXPECT_EQ(after(Step::Kind::clamp, Scalar::u16, -300), "200");
    EXPECT_EQ(after(Step::Kind::shift, Scalar::i64, -9), "-2");
    EXPECT_EQ(after(Step::Kind::shift, Scalar::u8, -9), "30");
    EXPECT_EQ(after(Step::Kind::scale, Scalar::u8, 7), "3");
}

TEST(Step, RewideningKeepsHalfOfTheResult) {
    const Number loaded{Scalar::u64, 0x123456789abc};
    EXPECT_EQ((Step{Step::Kind::rewiden_u, Scalar::u64, Scalar::u32}).apply(loaded).bits, 0x9abc);
    EXPECT_EQ((Step{Step::Kind::rewiden_s, Scalar::u64, Scalar::u16}).apply(loaded).bits, 0xffbc);
}

}  // namespace
}  // namespace miscue::reference
