#include <algorithm>
#include <cstdlib>
#include <set>

#include <gmock/gmock.h>

#include "tests/reference/buffers.hpp"

namespace miscue::reference {
namespace {

// Seven full spans, and a ragged one.
constexpr std::string_view spans_of_ushorts = R"({
    "step": "plain", "loaded": "u16", "type": "u16", "result": "u16", "count": 730, "span": 100,
    "output": "argmin"})";

Workload reduced(std::string_view changes) {
    return workload_of("shared_minmax", spans_of_ushorts, changes);
}

template <typename T>
std::vector<T> span_at(const std::vector<T>& values, std::ptrdiff_t span) {
    return {values.begin() + 100 * span, values.begin() + std::min(100 * span + 100, 730L)};
}

TEST(SharedMinmax, FindsEachSpansExtremesAndTheFirstMinimum) {
    const Workload workload = reduced("{}");
    const auto in = given<std::uint16_t>(workload, "in");
    ASSERT_EQ(expected<std::uint16_t>(workload, "out_low").size(), 8);
    int spans_with_ties = 0;
    for (std::ptrdiff_t i = 0; i < 8; ++i) {
        const auto span = span_at(in, i);
        const auto lowest = std::ranges::min_element(span);
        EXPECT_EQ(expected<std::uint16_t>(workload, "out_low")[i], *lowest);
        EXPECT_EQ(expected<std::uint16_t>(workload, "out_high")[i], std::ranges::max(span));
        EXPECT_EQ(expected<std::uint32_t>(workload, "out_place")[i],
                  100 * i + (lowest - span.begin()));
        spans_with_ties += std::ranges::count(span, *lowest) > 1 ? 1 : 0;
    }
    EXPECT_GT(spans_with_ties, 0);
}

TEST(SharedMinmax, InputsShowAComparisonOfTheWrongSign) {
    const Workload workload = reduced("{}");
    const auto as_signed = given<std::int16_t>(workload, "in");
    const auto lows = expected<std::int16_t>(workload, "out_low");
    int differing = 0;
    for (std::ptrdiff_t i = 0; i < 8; ++i) {
        differing += std::ranges::min(span_at(as_signed, i)) != lows.at(i) ? 1 : 0;
    }
    EXPECT_GE(differing, 3);
}

TEST(SharedMinmax, SpansOfBytesDoNotAllHaveTheTypesExtremes) {
    const Workload workload =
        reduced(R"({"loaded": "u8", "type": "u8", "result": "u8", "span": 4096, "count": 32768})");
    const auto lows = expected<std::uint8_t>(workload, "out_low");
    EXPECT_GE(std::set(lows.begin(), lows.end()).size(), 4);
}

TEST(SharedMinmax, TheAbsoluteValueOfTheLowestShortStaysNegative) {
    const Workload workload =
        reduced(R"({"step": "abs", "loaded": "i16", "type": "i16", "result": "i16"})");
    const auto in = given<std::int16_t>(workload, "in");
    const auto lows = expected<std::int16_t>(workload, "out_low");
    for (std::ptrdiff_t i = 0; i < 8; ++i) {
        auto span = span_at(in, i);
        for (std::int16_t& value : span) value = static_cast<std::int16_t>(std::abs(value));
        EXPECT_EQ(lows.at(i), std::ranges::min(span));
    }
    EXPECT_THAT(lows, testing::Contains(-32768));
}

TEST(SharedMinmax, AtomicsStartFromTheIdentityOfTheWiderType) {
    const Workload workload =
        reduced(R"({"loaded": "i8", "type": "i8", "result": "i32", "output": "atomic"})");
    EXPECT_THAT(values_in<int>(named(workload.outputs, "out_low").initial),
                testing::Each(0x7fffffff));
    EXPECT_THAT(values_in<int>(named(workload.outputs, "out_high").initial),
                testing::Each(-0x7fffffff - 1));
    EXPECT_THAT(expected<int>(workload, "out_low"), testing::Contains(-128));
}

}  // namespace
}  // namespace miscue::reference
