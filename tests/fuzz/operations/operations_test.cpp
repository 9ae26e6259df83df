// What no engine can confirm: that the table is well formed, and that it stays silent where it
// must.
#include <algorithm>
#include <array>

#include <fmt/core.h>
#include <gmock/gmock.h>

#include "base/support/text.hpp"
#include "fuzz/operations/operation.hpp"

namespace miscue::fuzz {
namespace {

std::optional<Bits> result_of(std::string_view name, std::array<Bits, 3> operands) {
    const Operation* operation = find_operation(name);
    if (operation == nullptr) throw std::invalid_argument(std::string(name));
    return operation->evaluate(operands.data());
}

/// Random operands that meet the guards.
std::array<Bits, 3> guarded_operands(const Operation& operation, Random& random) {
    std::array<Bits, 3> operands{};
    for (std::size_t i = 0; i < operation.operands.size(); ++i) {
        const Type type = operation.operands[i];
        Bits& value = operands.at(i) = random_value(type, random);
        switch (operation.guards[i]) {
            case Guard::none: break;
            case Guard::below_width: value %= std::max(32U, width_of(operation.result)); break;
            case Guard::divisor: value = value == 0 || value == mask_of(type) ? 3 : value; break;
            case Guard::not_nan: value = is_nan(type, value) ? 0 : value; break;
            case Guard::in_range: value = bits_of_real(type, random.below(1000) / 8.0); break;
        }
    }
    return operands;
}

TEST(Operations, HaveUniqueNamesAndUseEachOperandOnce) {
    for (const Operation& operation : operations()) {
        ASSERT_EQ(find_operation(operation.name), &operation) << operation.name;
        EXPECT_FALSE(operation.kin.empty() || operation.group.empty()) << operation.name;
        EXPECT_EQ(operation.guards.size(), operation.operands.size()) << operation.name;
        EXPECT_EQ(std::ranges::count(operation.text, '{'), operation.operands.size())
            << operation.name;
        for (std::size_t i = 0; i < operation.operands.size(); ++i) {
            EXPECT_TRUE(contains(operation.text, fmt::format("{{{}}}", i))) << operation.name;
        }
    }
    EXPECT_EQ(find_operation("mul.i128"), nullptr);
}

TEST(Operations, TotalFormsCanStandIn) {
    for (const Operation& operation : operations()) {
        if (operation.total_form.empty()) continue;
        const Operation* total = find_operation(operation.total_form);
        ASSERT_NE(total, nullptr) << operation.name;
        EXPECT_TRUE(total->result == operation.result && total->operands == operation.operands &&
                    total->guards == operation.guards && total->min_arch == operation.min_arch &&
                    total->total_form.empty())
            << operation.name;
    }
}

TEST(Operations, AreDefinedWithinTheirGuardsOrHaveATotalForm) {
    Random random(1);
    for (const Operation& operation : operations()) {
        for (int i = 0; i < 200; ++i) {
            const auto result = operation.evaluate(guarded_operands(operation, random).data());
            ASSERT_TRUE(result || !operation.total_form.empty()) << operation.name;
            ASSERT_LE(result.value_or(0), mask_of(operation.result)) << operation.name;
        }
    }
}

TEST(Operations, GiveNothingWhereCppLeavesTheResultUndefined) {
    EXPECT_FALSE(result_of("add.i32", {0x7fffffff, 1}));
    EXPECT_FALSE(result_of("mul.i64", {Bits{1} << 32, Bits{1} << 31}));
    EXPECT_FALSE(result_of("neg.i32", {0x80000000}));
    EXPECT_FALSE(result_of("abs.i32", {0x80000000}));
    EXPECT_FALSE(result_of("div.u8", {1, 0}));
    EXPECT_FALSE(result_of("rem.i32", {0x80000000, 0xffffffff}));
    EXPECT_FALSE(result_of("shl.i32", {0xffffffff, 1}));
    EXPECT_FALSE(result_of("shr.u32", {1, 32}));
    EXPECT_FALSE(result_of("cast.f32.i32", {0x4f000000}));
    EXPECT_FALSE(result_of("cast.f32.u8", {0xbf800000}));
    EXPECT_FALSE(result_of("cast.f16.i64", {0x7e00}));
}

TEST(Operations, AreDefinedRightUpToThoseLimits) {
    EXPECT_EQ(result_of("wrapping_add.i32", {0x7fffffff, 1}), 0x80000000);
    EXPECT_EQ(result_of("mul.u16", {0xffff, 0xffff}), 1);
    EXPECT_EQ(result_of("div.i8", {0x80, 0xff}), 0x80);
    EXPECT_EQ(result_of("shr.i8", {0x80, 31}), 0xff);
    EXPECT_EQ(result_of("cast.f32.i32", {0xcf000000}), 0x80000000);
    EXPECT_EQ(result_of("cast.f32.u8", {0xbf000000}), 0);
}

TEST(Operations, GiveNothingWhereTheDocumentsAreUnclear) {
    EXPECT_FALSE(result_of("min.f32", {0, 0x80000000}));
    EXPECT_FALSE(result_of("max.f32", {0, 0x80000000}));
    EXPECT_FALSE(result_of("max.f32", {0x7f800001, 0}));
    EXPECT_FALSE(result_of("saturate.f32", {0x80000000}));
    EXPECT_FALSE(result_of("bits.f32.u32", {0x7fc00000}));
    EXPECT_FALSE(result_of("copysign.f32", {0, 0x7fc00000}));
    EXPECT_FALSE(result_of("__float2uint_rd", {0xbf000000}));
    EXPECT_FALSE(result_of("__hadd2.f16", {0x7c000000, 0xfc000000}));
    EXPECT_FALSE(result_of("__vabs4", {0x8000}));
    EXPECT_FALSE(result_of("__vavgs4", {0xff, 0}));
    EXPECT_FALSE(result_of("__viaddmax_s16x2", {0x7fff0000, 0x10000, 0}));
    EXPECT_FALSE(result_of("__dp4a.i32", {1, 1, 0x7fffffff}));
}

TEST(Operations, GiveNothingWhereFusingIntoASumCouldShow) {
    EXPECT_FALSE(result_of("add.f32", {0x7f7fffff, 0x7f7fffff}));
    EXPECT_FALSE(result_of("sub.f32", {0x7f7fffff, 0xff7fffff}));
    EXPECT_FALSE(result_of("div.f32", {1, 0x40000000}));
    EXPECT_EQ(result_of("div.f32", {2, 0x40000000}), 1);
    EXPECT_EQ(result_of("__fdiv_rn", {1, 0x40000000}), 0);
}

TEST(Operations, ANanThatMayStillSignalStaysUnclear) {
    const Bits product = *result_of("mul.f32", {0x7f800001, 0x3f800000});
    EXPECT_FALSE(result_of("min.f32.plus_zero", {product, 0}));
    EXPECT_EQ(result_of("min.f32", {*result_of("div.f32", {0, 0}), 1}), 1);
}

}  // namespace
}  // namespace miscue::fuzz
