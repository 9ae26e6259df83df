#include <gmock/gmock.h>

#include "tests/reference/buffers.hpp"

namespace miscue::reference {
namespace {

constexpr std::string_view word_as_halves = R"({
    "action": "read", "step": "plain", "loaded": "u32", "type": "u32", "elements": 1,
    "lane": "i16", "index": "constant", "lanes": [0, 1], "blocks": 2, "block": 32,
    "result": "i16", "change": "negate", "reversed": false})";

Workload seen_as(std::string_view changes) {
    return workload_of("reinterpret", word_as_halves, changes);
}

TEST(Reinterpret, AllLanesInOrderAreTheSameBytes) {
    const Workload workload = seen_as("{}");
    EXPECT_EQ(workload.outputs.at(0).expected, named(workload.inputs, "in").bytes);
}

TEST(Reinterpret, ALaneIsExtendedByItsOwnSign) {
    const Workload workload = seen_as(R"({"index": "data", "result": "i64"})");
    const auto in = given<std::uint32_t>(workload, "in");
    const auto indices = given<std::uint8_t>(workload, "indices");
    const auto out = expected<std::int64_t>(workload, "out");
    for (std::size_t i = 0; i < 64; ++i) {
        ASSERT_EQ(out.at(i), static_cast<std::int16_t>(in.at(i) >> 16 * indices.at(i)));
    }
    EXPECT_THAT(out, testing::Contains(testing::Lt(0)));
    EXPECT_THAT(indices, testing::IsSupersetOf({0, 1}));
}

TEST(Reinterpret, TheUpperHalfOfAZeroExtendedValueIsZero) {
    const Workload workload = seen_as(R"({"step": "rewiden_u", "loaded": "u64", "lanes": [1]})");
    EXPECT_EQ(expected<std::int16_t>(workload, "out"), std::vector<std::int16_t>(64, 0));
    EXPECT_THAT(given<std::uint64_t>(workload, "in"), testing::Contains(testing::Gt(0xffffU)));
}

TEST(Reinterpret, AWideLaneJoinsElementsLowestFirst) {
    const Workload workload = seen_as(
        R"({"loaded": "u8", "type": "u8", "elements": 4, "step": "negate", "index": "block"})");
    const auto in = given<std::uint8_t>(workload, "in");
    const auto out = expected<std::uint16_t>(workload, "out");
    for (std::size_t i = 0; i < 64; ++i) {
        const std::size_t low = 4 * i + (i < 32 ? 0 : 2);
        ASSERT_EQ(out.at(i), (-in.at(low) & 0xff) | (-in.at(low + 1) & 0xff) << 8);
    }
}

TEST(Reinterpret, AChangedLaneCarriesNothingIntoItsNeighbour) {
    const Workload workload = seen_as(R"({"action": "write", "lanes": [0]})");
    const auto in = given<std::uint32_t>(workload, "in");
    const auto out = expected<std::uint32_t>(workload, "out");
    for (std::size_t i = 0; i < 64; ++i) {
        ASSERT_EQ(out.at(i), (in.at(i) & 0xffff0000) | ((0 - in.at(i)) & 0xffff));
    }
}

TEST(Reinterpret, SwappingHalvesIsARotation) {
    const Workload workload =
        seen_as(R"({"action": "write", "change": "swap", "index": "thread", "reversed": true})");
    const auto in = given<std::uint32_t>(workload, "in");
    const auto out = expected<std::uint32_t>(workload, "out");
    for (std::size_t i = 0; i < 64; ++i) ASSERT_EQ(out.at(i), in[i ^ 31] << 16 | in[i ^ 31] >> 16);
    EXPECT_THAT(workload.outputs[0].explain(0), testing::StartsWith("in[31] = "));
}

TEST(Reinterpret, RefusesLanesOutsideTheWhole) {
    EXPECT_THROW(seen_as(R"({"lanes": [2]})"), std::invalid_argument);
    EXPECT_THROW(seen_as(R"({"lane": "u64"})"), std::invalid_argument);
}

TEST(Reinterpret, TheMagnitudeOfTheLowestLaneIsPositive) {
    const Workload workload = seen_as(R"({"magnitude": "u16", "result": "f32"})");
    const auto lanes = given<std::int16_t>(workload, "in");
    const auto out = expected<float>(workload, "out");
    for (std::size_t i = 0; i < lanes.size(); ++i) ASSERT_EQ(out.at(i), std::abs(lanes[i]));
    EXPECT_THAT(out, testing::Contains(32768.0F));
}

TEST(Reinterpret, APackedNegationBorrowsNothingFromTheNextLane) {
    const Workload halves = seen_as(R"({"step": "vneg2"})");
    auto shorts = given<std::uint16_t>(halves, "in");
    for (std::uint16_t& value : shorts) value = static_cast<std::uint16_t>(-value);
    EXPECT_EQ(expected<std::uint16_t>(halves, "out"), shorts);

    const Workload quarters = seen_as(R"({"step": "vneg4"})");
    auto bytes = given<std::uint8_t>(quarters, "in");
    for (std::uint8_t& value : bytes) value = static_cast<std::uint8_t>(-value);
    EXPECT_EQ(expected<std::uint8_t>(quarters, "out"), bytes);
}

}  // namespace
}  // namespace miscue::reference
