#include <algorithm>
#include <cmath>

#include <gmock/gmock.h>

#include "tests/reference/buffers.hpp"

namespace miscue::reference {
namespace {

constexpr std::string_view row_of_three = R"({
    "type": "u32", "components": 1, "width": 3, "height": 1, "border": "row", "edge": "clamp",
    "filter": "weighted", "radii": [4], "largest_radius": 49})";

Workload filtered(std::string_view changes, FloatMode mode = {}) {
    return workload_of("apron", row_of_three, changes, mode);
}

/// Expects the first pixel's window to read as `letters`: `a` to `c` are the pixels, `.` is zero.
void expect_window(std::string_view changes, std::string_view letters) {
    const Workload workload = filtered(changes);
    const auto image = given<std::uint32_t>(workload, "image");
    std::uint32_t total = 0;
    for (std::uint32_t tap = 0; tap < letters.size(); ++tap) {
        if (letters[tap] != '.') total += (tap + 1) * image.at(letters[tap] - 'a');
    }
    EXPECT_EQ(expected<std::uint32_t>(workload, "out").at(0), total) << changes;
}

TEST(Apron, EachEdgeRuleExtendsTheImageHoweverFar) {
    expect_window(R"({"edge": "clamp"})", "aaaaabccc");
    expect_window(R"({"edge": "zero"})", "....abc..");
    expect_window(R"({"edge": "wrap"})", "cabcabcab");
    expect_window(R"({"edge": "mirror"})", "ccbaabccb");
}

TEST(Apron, ColumnsAndSquaresAreReadRowByRow) {
    expect_window(R"({"border": "column", "width": 1, "height": 3, "radii": [1]})", "aab");
    expect_window(R"({"border": "square", "edge": "zero", "radii": [1]})", "....ab...");
}

TEST(Apron, RadiusZeroCopiesAndAnUnknownRadiusWritesNothing) {
    const Workload workload = filtered(R"({"components": 3, "radii": [0, 50]})");
    auto wanted = given<std::uint32_t>(workload, "image");
    wanted.resize(18, 0xa5a5a5a5);
    EXPECT_EQ(expected<std::uint32_t>(workload, "out"), wanted);
    EXPECT_THAT(given<int>(workload, "radii"), testing::ElementsAre(0, 50));
}

TEST(Apron, AWindowOverTheWholeImageGivesItsMeanAndMaximum) {
    const Workload mean =
        filtered(R"({"type": "i32", "filter": "mean", "edge": "wrap", "radii": [1]})");
    const auto ints = given<int>(mean, "image");
    EXPECT_THAT(expected<int>(mean, "out"),
                testing::Each((std::int64_t{ints[0]} + ints[1] + ints[2]) / 3));
    const Workload max = filtered(R"({"type": "i16", "filter": "max"})");
    EXPECT_THAT(expected<std::int16_t>(max, "out"),
                testing::Each(std::ranges::max(given<std::int16_t>(max, "image"))));
}

TEST(Apron, TheBoundOfAFloatSumHoldsTheFusedSumAndIsTight) {
    const std::string_view floats = R"({"type": "f32", "width": 200, "radii": [49]})";
    const Workload workload = filtered(floats);
    EXPECT_TRUE(filtered(floats, {.contraction = false}).outputs[0].bounds.empty());
    const auto image = given<float>(workload, "image");
    const auto out = expected<float>(workload, "out");
    for (int x = 0; x < 200; ++x) {
        float fused = 0;
        float separate = 0;
        for (int tap = 0; tap < 99; ++tap) {
            const float value = image.at(std::clamp(x + tap - 49, 0, 199));
            fused = std::fma(static_cast<float>(tap + 1), value, fused);
            separate += static_cast<float>(tap + 1) * value;
        }
        const double bound = workload.outputs[0].bounds.at(x);
        ASSERT_EQ(out.at(x), separate);
        ASSERT_LE(std::abs(double{fused} - separate), bound);
        ASSERT_LT(bound, 0.5);
    }
}

TEST(Apron, ACutWindowKeepsItsFirstPixels) {
    expect_window(R"({"most_taps": 7})", "aaaaabc");
    expect_window(R"({"most_taps": 7, "radii": [1]})", "aab");
}

}  // namespace
}  // namespace miscue::reference
