#include "runner/judge/exhibits.hpp"

#include <gmock/gmock.h>

#include "base/support/files.hpp"
#include "reference/array.hpp"
#include "runner/judge/picture.hpp"

namespace miscue::test {
namespace {

using reference::Array;
using reference::Number;
using testing::ElementsAre;

/// 2 x 1 x 2 voxels, in rows of 4 bytes.
reference::Output padded_volume() {
    reference::Output output = make_output("labels", Array{Scalar::u8, {9, 1, 2, 9, 9, 3, 4, 9}});
    output.raster = {.width = 2, .height = 1, .pitch = 4, .border = 1};
    return output;
}

TEST(Picture, LeavesThePaddingOut) {
    const auto picture = draw_picture(padded_volume(), {0, 1, 2, 9, 9, 3, 7, 9});
    ASSERT_TRUE(picture);
    EXPECT_THAT(picture->size, ElementsAre(2, 1, 2));
    EXPECT_THAT(picture->expected, ElementsAre(1, 2, 3, 4));
    EXPECT_THAT(picture->actual, ElementsAre(1, 2, 3, 7));
    EXPECT_FALSE(draw_picture(padded_volume(), {0, 1, 2, 0, 0, 3, 4, 0}));
}

TEST(Picture, ShowsTheComponentThatDiffersAndNoDifferenceWithinItsBound) {
    const Array ones = Array::filled(Number::from_real(Scalar::f32, 1), 4);
    reference::Output output = make_output("out", ones, 2);
    output.raster = {.width = 2, .height = 1, .pitch = 2};
    output.bounds.assign(4, 0.5);
    Array actual = ones;
    actual.set(1, Number::from_real(Scalar::f32, 1.25));
    actual.set(3, Number::from_real(Scalar::f32, -2));
    const auto picture = draw_picture(output, actual.bytes);
    ASSERT_TRUE(picture);
    EXPECT_EQ(picture->buffer, "out.y");
    EXPECT_THAT(picture->actual, ElementsAre(1, -2));
}

TEST(Picture, OfALargeVolumeIsThePartAroundTheFirstDifference) {
    constexpr std::size_t side = 200;
    reference::Output output = make_output("out", Array::filled({}, side * side * 5));
    output.raster = {.width = side, .height = side, .pitch = side};
    Bytes actual = output.expected;
    actual[(3 * side + 10) * side + 199] = 1;
    const auto picture = draw_picture(output, actual);
    ASSERT_TRUE(picture);
    EXPECT_EQ(picture->buffer, "out, the part from (72, 0, 2)");
    ASSERT_EQ(picture->actual.size(), most_picture_values);
    EXPECT_EQ(picture->actual[(128 + 10) * 128 + 127], 1);
}

TEST(Exhibits, AreSharedAndKeepToTheirBudget) {
    const TempFolder temp;
    const Case source{.source = temp.path() / "case.cu"};
    write_file(source.source, "text");
    const PreparedCase prepared{.outputs = {padded_volume()}};
    Exhibits exhibits(1);
    const auto first = exhibits.of(source, prepared, {{0, Bytes(8, 0)}});
    EXPECT_EQ(first->pictures.size(), 1);
    EXPECT_EQ(exhibits.of(source, prepared, {{0, Bytes(8, 0)}}), first);
    const auto past_budget = exhibits.of(source, prepared, {{0, Bytes(8, 5)}});
    EXPECT_EQ(past_budget->source, "text");
    EXPECT_THAT(past_budget->pictures, testing::IsEmpty());
}

TEST(Exhibits, OfAProgramNameItsFiles) {
    const TempFolder temp;
    write_file(temp.path() / "a.cu", "one\n");
    write_file(temp.path() / "b.cpp", "two\n");
    EXPECT_EQ(exhibit_of_files(temp.path(), {"a.cu"})->source, "one\n");
    EXPECT_EQ(exhibit_of_files(temp.path(), {"a.cu", "gone.cu", "b.cpp"})->source,
              "// ==== a.cu ====\none\n\n// ==== b.cpp ====\ntwo\n");
}

}  // namespace
}  // namespace miscue::test
