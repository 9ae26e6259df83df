// Results that the conformance test cannot judge: forms that sm_90 lacks, operands whose result is
// unspecified, and whether the bounds of approximations are as narrow as PTX ISA says.
#include <gtest/gtest.h>

#include <bit>
#include <cmath>

#include "tests/simulator/values/evaluate.hpp"

namespace miscue::simulator::ptx::values {
namespace {

using Approximation = Variation::Approximation;

std::uint64_t single(float a) {
    return std::bit_cast<std::uint32_t>(a);
}

std::uint64_t singles(float high, float low) {
    return single(high) << 32 | single(low);
}

double approximated(const char* opcode, float a, Approximation where) {
    return std::bit_cast<float>(static_cast<std::uint32_t>(evaluate(opcode, {single(a)}, {where})));
}

TEST(Division, NeverTraps) {
    EXPECT_EQ(evaluate("div.u32", {7, 0}), 0xffffffffU);
    EXPECT_EQ(evaluate("rem.s64", {7, 0}), ~std::uint64_t{0});
    EXPECT_EQ(evaluate("div.s32", {0x80000000, 0xffffffff}), 0x80000000U);
    EXPECT_EQ(evaluate("rem.s64", {std::uint64_t{1} << 63, ~std::uint64_t{0}}), 0U);
}

TEST(BeyondSm90, PairsOfSingles) {
    EXPECT_EQ(evaluate("add.f32x2", {singles(1, 2), singles(10, 20)}), singles(11, 22));
    EXPECT_EQ(evaluate("sub.rm.f32x2", {singles(1, 1), singles(1, 1e-30F)}),
              singles(-0.0F, 0x1.fffffep-1F));
    EXPECT_EQ(evaluate("mul.ftz.f32x2", {singles(-0x1p-126F, 3), singles(0.5F, 4)}),
              singles(-0.0F, 12));
    EXPECT_EQ(evaluate("fma.rp.f32x2", {singles(2, 1), singles(3, 1), singles(4, 1e-30F)}),
              singles(10, 0x1.000002p0F));
}

TEST(BeyondSm90, MixedPrecision) {
    EXPECT_EQ(evaluate("add.f32.f16", {0x3e00, single(0x1p-20F)}), single(1.5F + 0x1p-20F));
    EXPECT_EQ(evaluate("sub.f32.bf16", {0x4040, single(1)}), single(2));
    EXPECT_EQ(evaluate("sub.sat.f32.bf16", {0x4040, single(1)}), single(1));
    EXPECT_EQ(evaluate("fma.rz.f32.f16", {0x4000, 0x4200, single(-1e-30F)}), single(0x1.7ffffep2F));
}

TEST(BeyondSm90, ExtremeOfThree) {
    EXPECT_EQ(evaluate("min.f32", {single(2), single(NAN), single(-3)}), single(-3));
    EXPECT_EQ(evaluate("min.abs.f32", {single(-2), single(5), single(-3)}), single(2));
    EXPECT_EQ(evaluate("max.f32", {single(-0.0F), single(-1), single(0)}), single(0));
    EXPECT_EQ(evaluate("max.NaN.f32", {single(NAN), single(1), single(2)}), 0x7fffffffU);
}

TEST(BeyondSm90, ShortFloats) {
    EXPECT_EQ(evaluate("cvt.rn.satfinite.e2m1x2.f32", {single(-100), single(1.25F)}), 0xf2U);
    EXPECT_EQ(evaluate("cvt.rn.satfinite.relu.e2m1x2.f32", {single(-NAN), single(-1)}), 0x70U);
    EXPECT_EQ(evaluate("cvt.rn.satfinite.e2m3x2.f16x2", {0xbc00'3000}), 0x2801U);
    EXPECT_EQ(evaluate("cvt.rn.satfinite.e3m2x2.bf16x2", {0x7f80'3f80}), 0x1f0cU);
    EXPECT_EQ(evaluate("cvt.rn.satfinite.e4m3x2.bf16x2", {0x7fc0'c000}), 0x7fc0U);
    EXPECT_EQ(evaluate("cvt.rn.f16x2.e2m1x2", {0x97}), 0xb800'4600U);
    EXPECT_EQ(evaluate("cvt.rn.relu.f16x2.e3m2x2", {0x2c1f}), 0x0000'4f00U);
    EXPECT_EQ(evaluate("cvt.rn.satfinite.tf32.f32", {single(-INFINITY)}), 0xff7fe000U);
}

TEST(BeyondSm90, ScaleFactors) {
    EXPECT_EQ(evaluate("cvt.rz.ue8m0x2.f32", {single(-3), single(INFINITY)}), 0x80ffU);
    EXPECT_EQ(evaluate("cvt.rp.satfinite.ue8m0x2.f32", {single(3), single(3e38F)}), 0x81feU);
    EXPECT_EQ(evaluate("cvt.rp.satfinite.ue8m0x2.bf16x2", {0x7fc0'0040}), 0xff00U);
    EXPECT_EQ(evaluate("cvt.rn.bf16x2.ue8m0x2", {0x7f00}), 0x3f80'0040U);
}

TEST(Approximations, ReachTheEndsOfTheirBoundsAndNoFurther) {
    struct Bound {
        const char* opcode;
        float operand;
        double truth;
        double error;
    };
    for (const auto& [opcode, operand, truth, error] : std::initializer_list<Bound>{
             {"rcp.approx.f32", -4, -0.25, 0x1p-25},
             {"ex2.approx.f32", 3, 8, 2 * 0x1p-20},
             {"sqrt.approx.f32", 9, 3, 3 * 0x1p-23},
             {"rsqrt.approx.ftz.f32", 0.3F, 1 / std::sqrt(double{0.3F}), 1.8258 * std::exp2(-22.9)},
             {"lg2.approx.f32", 1, 0, 0x1p-22},
             {"lg2.approx.f32", 0x1p100F, 100, 100 * 0x1p-22},
             {"sin.approx.f32", 3, std::sin(3.0), std::exp2(-20.5)},
             {"cos.approx.f32", 300, std::cos(300.0), std::exp2(-14.7)},
             {"tanh.approx.f32", 0.5F, std::tanh(0.5), std::tanh(0.5) * 0x1p-11}}) {
        SCOPED_TRACE(opcode);
        EXPECT_EQ(approximated(opcode, operand, Approximation::nearest), static_cast<float>(truth));
        for (const double moved : {truth - approximated(opcode, operand, Approximation::low),
                                   approximated(opcode, operand, Approximation::high) - truth}) {
            EXPECT_LE(moved, error);
            EXPECT_GE(moved, error / 3);
        }
    }
}

TEST(Approximations, KeepSpecialValues) {
    for (const Approximation where : {Approximation::low, Approximation::high}) {
        const auto result = [&](const char* opcode, float a) {
            return evaluate(opcode, {single(a)}, {where});
        };
        EXPECT_EQ(result("rcp.approx.f32", -INFINITY), single(-0.0F));
        EXPECT_EQ(result("rsqrt.approx.ftz.f32", -1e-40F), single(-INFINITY));
        EXPECT_EQ(result("sqrt.approx.f32", -1), 0x7fffffffU);
        EXPECT_EQ(result("ex2.approx.f32", -0.0F), single(1));
        EXPECT_EQ(result("ex2.approx.f32", -INFINITY), single(0));
        EXPECT_EQ(result("lg2.approx.f32", 0), single(-INFINITY));
        EXPECT_EQ(result("sin.approx.f32", -0.0F), single(-0.0F));
        EXPECT_EQ(result("cos.approx.f32", 0), single(1));
        EXPECT_EQ(result("tanh.approx.f32", -INFINITY), single(-1));
        EXPECT_EQ(evaluate("div.approx.f32", {single(-1e38F), single(1e38F)}, {where}),
                  single(-0.0F));
    }
}

TEST(Approximations, PromiseNothingForAHugeAngle) {
    EXPECT_EQ(approximated("sin.approx.f32", 1e6F, Approximation::low), -1);
    EXPECT_EQ(approximated("sin.approx.f32", 1e6F, Approximation::high), 1);
}

}  // namespace
}  // namespace miscue::simulator::ptx::values
