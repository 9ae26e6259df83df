#include "runner/judge/compare.hpp"

#include <cmath>
#include <cstring>
#include <limits>

#include <gtest/gtest.h>

namespace miscue {
namespace {

template <typename Value>
Bytes bytes_of(const std::vector<Value>& values) {
    Bytes bytes(values.size() * sizeof(Value));
    std::memcpy(bytes.data(), values.data(), bytes.size());
    return bytes;
}

Agreement compared(reference::Output output, const Bytes& actual, const Bytes& input_after = {7}) {
    output.initial.assign(output.expected.size(), reference::poison);
    const PreparedCase prepared =
        lay_out({}, {.inputs = {{"in", {7}}}, .outputs = {std::move(output)}});
    Snapshot after = prepared.launch.memory;
    after.allocations[0].bytes = actual;
    after.allocations[1].bytes = input_after;
    return compare(prepared, after);
}

bool float_agrees(float expected, float actual, double bound = 0) {
    return compared({.name = "out",
                     .record_size = 4,
                     .fields = {{"", 0, Scalar::f32}},
                     .expected = bytes_of<float>({expected}),
                     .bounds = {bound}},
                    bytes_of<float>({actual}))
               .differing == 0;
}

reference::Output padded_pairs() {
    return {.name = "out",
            .record_size = 4,
            .fields = {{"tag", 0, Scalar::u8}, {"value", 2, Scalar::i16}},
            .expected = {1, 0, 2, 0, 3, 0, 0xff, 0xff},
            .explain = [](std::size_t record) { return "in[" + std::to_string(record) + "]"; }};
}

TEST(Compare, NamesTheElementItsValuesAndItsInputs) {
    const Agreement comparison = compared(padded_pairs(), {1, 0, 2, 0, 3, 0, 0xa5, 0xa5});
    EXPECT_EQ(comparison.compared, 4U);
    ASSERT_EQ(comparison.differing, 1U);
    EXPECT_EQ(comparison.first[0].element, "out[1].value");
    EXPECT_EQ(comparison.first[0].expected, "-1 (0xffff)");
    EXPECT_EQ(comparison.first[0].actual, "-23131 (0xa5a5, the poison)");
    EXPECT_EQ(comparison.first[0].inputs, "in[1]");
}

TEST(Compare, PaddingIsNoEvidenceButAChangedInputIs) {
    EXPECT_EQ(compared(padded_pairs(), {1, 9, 2, 0, 3, 9, 0xff, 0xff}).differing, 0U);
    EXPECT_EQ(compared(padded_pairs(), padded_pairs().expected, {8}).first.at(0).element,
              "byte 0 of the input `in`");
}

TEST(Compare, FloatsAreExactUnlessTheyHaveABound) {
    const float nan = std::numeric_limits<float>::quiet_NaN();
    const float infinity = std::numeric_limits<float>::infinity();
    EXPECT_FALSE(float_agrees(0.0F, -0.0F));
    EXPECT_FALSE(float_agrees(1.0F, std::nextafter(1.0F, 2.0F)));
    EXPECT_TRUE(float_agrees(nan, -nan));
    EXPECT_TRUE(float_agrees(1.0F, 1.25F, 0.25));
    EXPECT_FALSE(float_agrees(1.0F, 1.5F, 0.25));
    EXPECT_FALSE(float_agrees(1.0F, nan, 1e30));
    EXPECT_FALSE(float_agrees(1.0F, infinity, 1e30));
    EXPECT_FALSE(float_agrees(0.0F, std::bit_cast<float>(0xa5a5a5a5U), 1e-6));
}

}  // namespace
}  // namespace miscue
