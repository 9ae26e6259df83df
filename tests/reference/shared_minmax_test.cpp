#include <algorithm>
#include <cmath>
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

TEST(SharedMinmax, FlooredValuesTieAtZero) {
    const Workload workload =
        reduced(R"({"loaded": "i32", "type": "i32", "result": "i32", "floored": true})");
    auto in = given<int>(workload, "in");
    for (int& value : in) value = std::max(value, 0);
    for (std::ptrdiff_t i = 0; i < 8; ++i) {
        const auto span = span_at(in, i);
        EXPECT_EQ(expected<int>(workload, "out_high").at(i), std::ranges::max(span));
        EXPECT_EQ(expected<int>(workload, "out_place").at(i),
                  100 * i + (std::ranges::min_element(span) - span.begin()));
    }
    EXPECT_THAT(expected<int>(workload, "out_high"), testing::Contains(0));
}

TEST(SharedMinmax, AScreenReplacesTheNanThatEachSpanHas) {
    const Workload workload =
        reduced(R"({"step": "screen_ge", "loaded": "f32", "type": "f32", "result": "f32"})");
    const auto in = given<float>(workload, "in");
    for (std::ptrdiff_t i = 0; i < 8; ++i) {
        auto span = span_at(in, i);
        ASSERT_EQ(std::erase_if(span, [](float value) { return std::isnan(value); }), 1);
        span.push_back(7);
        EXPECT_EQ(expected<float>(workload, "out_low").at(i), std::ranges::min(span));
        EXPECT_EQ(expected<float>(workload, "out_high").at(i), std::ranges::max(span));
    }
}

TEST(SharedMinmax, TheLowestIntegerPassesOnlyAnUpperBound) {
    const auto lows = [](const std::string& step) {
        const nlohmann::json changes{
            {"step", step}, {"loaded", "i32"}, {"type", "i32"}, {"result", "i32"}};
        return expected<int>(reduced(changes.dump()), "out_low");
    };
    EXPECT_THAT(lows("screen_le"), testing::Each(-0x7fffffff - 1));
    EXPECT_THAT(lows("screen_gt"), testing::Each(testing::Ne(-0x7fffffff - 1)));
}

}  // namespace
}  // namespace miscue::reference
