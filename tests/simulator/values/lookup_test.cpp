#include <gtest/gtest.h>

#include "simulator/ptx/values/value_op.hpp"

namespace miscue::simulator::ptx::values {
namespace {

TEST(Lookup, RefusesWhatIsNotModelled) {
    for (const char* opcode : {"",
                               ".",
                               "add",
                               "add.",
                               "add..s32",
                               "add.s32.",
                               "add.s128",
                               "add.s32.s32",
                               "add.wide.s32",
                               "add.ftz.s32",
                               "add.sat.u32",
                               "add.rn.rz.f32",
                               "add.rn.rn.f32",
                               "add.ftz.f64",
                               "add.rs.f32",
                               "add.relu.f16",
                               "mul.s32",
                               "div.f32",
                               "min.xorsign.f32",
                               "setp.s32",
                               "setp.ltu.s32",
                               "setp.lt.and.s32",
                               "add.s32.s32.s32.s32.s32",
                               "ADD.s32",
                               "mov.b32"}) {
        EXPECT_FALSE(find_value_op(opcode, 3)) << opcode;
    }
    EXPECT_FALSE(find_value_op("fma.rn.oob.f16", 4));
    EXPECT_FALSE(find_value_op("cvt.f32.s32", 2));
}

TEST(Lookup, CountsOperands) {
    EXPECT_FALSE(find_value_op("add.s32", 2));
    EXPECT_FALSE(find_value_op("add.s32", 4));
    EXPECT_EQ(find_value_op("min.f32", 3).value().sources.size(), 2U);
    EXPECT_EQ(find_value_op("min.f32", 4).value().sources.size(), 3U);
}

TEST(Lookup, TakesModifiersInAnyOrderButNotTypes) {
    const auto detail = [](const char* opcode) { return find_value_op(opcode, 2).value().detail; };
    EXPECT_EQ(detail("cvt.rz.ftz.sat.f16.f32"), detail("cvt.sat.f16.ftz.f32.rz"));
    EXPECT_NE(detail("cvt.u32.s16"), detail("cvt.s16.u32"));
}

TEST(Lookup, DescribesOperands) {
    const ValueOp wide = find_value_op("mad.wide.s32", 4).value();
    EXPECT_EQ(wide.results.at(0).row, Row::wide);
    EXPECT_EQ(wide.sources.at(1).row, Row::word);
    EXPECT_EQ(wide.sources.at(2).bits, 64);

    const ValueOp narrow = find_value_op("cvt.rzi.s8.f64", 2).value();
    EXPECT_EQ(narrow.results.at(0).bits, 8);
    EXPECT_TRUE(narrow.results.at(0).is_signed);
    EXPECT_TRUE(narrow.sources.at(0).is_float);

    EXPECT_FALSE(find_value_op("add.f16x2", 3).value().sources.at(0).is_float);
    EXPECT_EQ(find_value_op("shl.b64", 3).value().sources.at(1).bits, 32);
    EXPECT_EQ(find_value_op("setp.lt.f32", 3).value().results.size(), 2U);
}

TEST(Lookup, NamesTheCarryFlag) {
    const ValueOp both = find_value_op("madc.hi.cc.u64", 4).value();
    EXPECT_TRUE(both.reads_carry && both.writes_carry);
    EXPECT_EQ(both.results.back().row, Row::predicate);
    EXPECT_EQ(both.sources.back().row, Row::predicate);
    EXPECT_FALSE(find_value_op("add.cc.u32", 3).value().reads_carry);
    EXPECT_FALSE(find_value_op("addc.u32", 3).value().writes_carry);
}

}  // namespace
}  // namespace miscue::simulator::ptx::values
