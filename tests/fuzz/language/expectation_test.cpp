#include <gmock/gmock.h>

#include <cstring>

#include "tests/fuzz/language/sketch.hpp"

namespace miscue::fuzz {
namespace {

using Differences = Sketch;

TEST_F(Differences, NameTheThreadAndItsInputs) {
    const Node in = input({1, -2, 3});
    add(store(output(), op("neg.i32", {in})));
    const Expectation expected = expect(program()).value();
    EXPECT_EQ(expected.launch.memory.allocations[1].bytes, Bytes(12, poison_byte));
    EXPECT_TRUE(differences(expected, expected.memory).empty());

    Snapshot actual = expected.memory;
    actual.allocations[1].bytes[4] = 9;
    EXPECT_THAT(differences(expected, actual),
                testing::ElementsAre(testing::FieldsAre("out0[1]", 1, "2", "9", "in0[1] = -2")));
    actual = expected.memory;
    actual.allocations[0].bytes[8] = 9;
    EXPECT_EQ(differences(expected, actual).at(0).element, "byte 8 of in0");
    EXPECT_FALSE(differences(expected, {}).empty());
}

TEST_F(Differences, IgnorePaddingAndWhichNanItIs) {
    const ShapeId shape = tree.shapes.add(
        {.form = Form::record, .fields = {{shape_of(Type::u8)}, {shape_of(Type::f32)}}});
    const Node value = make_node(Kind::list, shape, make_constant(Type::u8, 1),
                                 make_constant(Type::f32, 0x7FC00000));
    add(store(output(shape), declared(shape, value)));
    const Expectation expected = expect(program()).value();
    Snapshot actual = expected.memory;
    actual.allocations[0].bytes = {1, 2, 3, 4, 0xFF, 0xFF, 0xFF, 0xFF};
    EXPECT_TRUE(differences(expected, actual).empty());
    actual.allocations[0].bytes = {1, 0, 0, 0, 0, 0, 0x80, 0x7F};
    EXPECT_EQ(differences(expected, actual).at(0).element, "out0[0].m1");
}

TEST(Layout, IsTheHostCompilers) {
    struct Mixed {
        signed char a : 3;
        short b : 14;
        unsigned c : 2;
        long long d : 40;
        unsigned char e;
    };
    Shapes shapes;
    const Layout layout = shapes.layout(shapes.add({.form = Form::record,
                                                    .fields = {{shape_of(Type::i8), 3},
                                                               {shape_of(Type::i16), 14},
                                                               {shape_of(Type::u32), 2},
                                                               {shape_of(Type::i64), 40},
                                                               {shape_of(Type::u8)}}}));
    const Bytes bytes = bytes_of_cells(layout, {0xFE, 0x1234, 2, 0x123456789, 77});
    ASSERT_EQ(bytes.size(), sizeof(Mixed));
    Mixed mixed{};
    std::memcpy(&mixed, bytes.data(), sizeof mixed);
    EXPECT_EQ((std::vector<long long>{mixed.a, mixed.b, mixed.c, mixed.d, mixed.e}),
              (std::vector<long long>{-2, 0x1234, 2, 0x123456789, 77}));
}

}  // namespace
}  // namespace miscue::fuzz
