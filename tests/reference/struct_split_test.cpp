#include <cmath>

#include <gmock/gmock.h>

#include "tests/reference/buffers.hpp"

namespace miscue::reference {
namespace {

struct PaddedShorts {
    char first_tag;
    std::int16_t first;
    char second_tag;
    std::int16_t second;
};

constexpr std::string_view padded_shorts = R"({
    "leaves": [{"name": "", "type": "i16", "offset": 0}], "member_offsets": [2, 6],
    "record_size": 8, "result_size": 2, "blocks": 2, "block": 64, "records": 128,
    "reversed": false, "condition": "thread", "arithmetic": "copy"})";

Workload split(std::string_view changes, FloatMode mode = {}) {
    return workload_of("struct_split", padded_shorts, changes, mode);
}

/// Expects thread `i` to store `wanted(records, i)`.
template <typename Wanted>
void expect_members(const Workload& workload, Wanted wanted) {
    const auto records = given<PaddedShorts>(workload, "records");
    const auto out = expected<std::int16_t>(workload, "out");
    ASSERT_EQ(out.size(), 128);
    for (std::size_t i = 0; i < out.size(); ++i) ASSERT_EQ(out[i], wanted(records, i)) << i;
}

TEST(StructSplit, TwoThreadsTogetherStoreTheWholePair) {
    const Workload workload = split(R"({
        "leaves": [{"name": "x", "type": "f32", "offset": 0},
                   {"name": "y", "type": "f32", "offset": 4}],
        "member_offsets": [0, 8], "record_size": 16, "result_size": 8,
        "blocks": 1, "block": 2, "records": 1})");
    const auto out = expected<float>(workload, "out");
    EXPECT_EQ(out, given<float>(workload, "records"));
    EXPECT_NE(out.at(0), out.at(2));
    EXPECT_THAT(workload.outputs[0].explain(1), testing::StartsWith("member 1 of records[0] = ("));
}

TEST(StructSplit, EachConditionPicksItsMember) {
    expect_members(split(R"({"condition": "warp"})"), [](const auto& records, std::size_t i) {
        return (i & 32) != 0 ? records[i].second : records[i].first;
    });
    expect_members(split(R"({"condition": "block"})"), [](const auto& records, std::size_t i) {
        return i >= 64 ? records[i].second : records[i].first;
    });
    expect_members(split(R"({"condition": "argument", "which": 1, "reversed": true})"),
                   [](const auto& records, std::size_t i) { return records[i ^ 63].second; });
    const Workload by_data = split(R"({"condition": "data", "records": 7})");
    const auto choices = given<std::uint8_t>(by_data, "choices");
    expect_members(by_data, [&](const auto& records, std::size_t i) {
        return choices.at(i) != 0 ? records[i % 7].second : records[i % 7].first;
    });
}

TEST(StructSplit, ArithmeticTakesTheLastMemberAsItsOtherOperand) {
    expect_members(split(R"({"condition": "argument", "which": 0, "arithmetic": "mul_add"})"),
                   [](const auto& records, std::size_t i) {
                       return static_cast<std::int16_t>(records[i].first * records[i].second + 5);
                   });
}

TEST(StructSplit, BitFieldsWrapAtTheirOwnWidth) {
    struct Bits {
        std::uint16_t low : 5;
        std::int16_t high : 11;
    };
    const Workload workload = split(R"({
        "leaves": [{"name": "low", "type": "u16", "bits": 5, "shift": 0},
                   {"name": "high", "type": "i16", "bits": 11, "shift": 5, "result_offset": 2}],
        "member_offsets": [0, 2], "record_size": 4, "result_size": 4, "arithmetic": "negate"})");
    const auto members = given<Bits>(workload, "records");
    const auto out = expected<std::int16_t>(workload, "out");
    for (std::size_t i = 0; i < 128; ++i) {
        Bits chosen = members.at(2 * i + i % 2);
        chosen.low = -chosen.low;
        chosen.high = -chosen.high;
        ASSERT_EQ(out.at(2 * i), chosen.low);
        ASSERT_EQ(out.at(2 * i + 1), chosen.high);
    }
}

TEST(StructSplit, ContractionAllowsTheFusedResultAndItsAbsenceDoesNot) {
    const std::string_view floats = R"({
        "leaves": [{"name": "", "type": "f32"}], "member_offsets": [0, 4], "result_size": 4,
        "condition": "argument", "which": 0, "arithmetic": "mul_sub"})";
    const Workload loose = split(floats);
    const Workload strict = split(floats, {.contraction = false});
    EXPECT_TRUE(strict.outputs[0].bounds.empty());
    const auto in = given<float>(loose, "records");
    const auto out = expected<float>(strict, "out");
    int moved = 0;
    for (std::size_t i = 0; i < out.size(); ++i) {
        const float fused = std::fma(in[2 * i], in[2 * i + 1], -in[2 * i]);
        ASSERT_EQ(out[i], in[2 * i] * in[2 * i + 1] - in[2 * i]);
        ASSERT_LE(std::abs(double{fused} - out[i]), loose.outputs[0].bounds.at(i));
        moved += fused != out[i] ? 1 : 0;
    }
    EXPECT_GT(moved, 5);
}

TEST(StructSplit, RefusesBadParametersByName) {
    const auto refuses = [](std::string_view changes, const std::string& message) {
        EXPECT_THAT([&] { split(changes); },
                    testing::ThrowsMessage<std::exception>(testing::HasSubstr(message)));
    };
    refuses(R"({"arithmetic": "sqrt"})", "`arithmetic` has the unknown value `sqrt`");
    refuses(R"({"block": 0})", "`block` must be above zero");
    refuses(R"({"block": -1})", "`block` must be a whole number");
    refuses(R"({"member_offsets": []})", "`member_offsets` must be a list");
    refuses(R"({"leaves": [{"name": ""}]})", "`type` is missing");
    refuses(R"({"member_offsets": [2, 7]})", "outside its buffer");
}

TEST(StructSplit, AFlooredDifferenceOverflowsOnlyWhereItIsNotComputed) {
    const Workload workload = split(R"({"arithmetic": "excess"})");
    int overflows = 0;
    expect_members(workload, [&](const auto& records, std::size_t i) {
        const int difference = i % 2 == 0 ? records[i].first - records[i].second : 0;
        overflows += difference < -32768 ? 1 : 0;
        return std::max(difference, 0);
    });
    EXPECT_GT(overflows, 0);
}

TEST(StructSplit, ARedirectedStoreReachesOnlyItsTarget) {
    constexpr int untouched = 0xa5a5;
    for (const std::string_view read : {"direct", "own", "spare"}) {
        const nlohmann::json changes{{"read", read},
                                     {"member_offsets", {0, 2, 4, 6}},
                                     {"leaves", {{{"name", ""}, {"type", "u16"}}}}};
        const Workload workload = split(changes.dump());
        const auto members = given<std::uint16_t>(workload, "records");
        const auto out = expected<std::uint16_t>(workload, "out");
        const auto seen = expected<std::uint16_t>(workload, "seen");
        for (std::size_t i = 0; i < 128; ++i) {
            const int stored = members.at(4 * i + 2);
            const int own = i % 2 == 1 ? stored : members.at(4 * i);
            const int local = read == "spare" ? members.at(4 * i + 1) : own;
            ASSERT_EQ(out.at(i), i % 2 == 1 ? untouched : stored);
            ASSERT_EQ(seen.at(i), read != "direct" && i % 4 >= 2 ? out.at(i) : local) << read;
        }
    }
}

}  // namespace
}  // namespace miscue::reference
