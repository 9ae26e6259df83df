#include <gmock/gmock.h>

#include <climits>

#include "tests/fuzz/language/sketch.hpp"

namespace miscue::fuzz {
namespace {

using testing::ElementsAre;

class Oracle : public Sketch {
protected:
    static Node barrier(Reach reach) {
        return {.kind = Kind::barrier, .style = std::uint8_t(reach)};
    }

    /// Each of 64 threads stores its index in its slot, and reads the slot of `index ^ distance`.
    Node exchange(Node between, unsigned distance) {
        tree.threads = 64;
        const Node slots = declared(tree.shapes.array(int_shape, 64), std::nullopt, Home::shared);
        Node out = output();
        add(store(at(slots, thread()), op("cast.u32.i32", {thread()})));
        add(std::move(between));
        add(store(out, at(slots, op("xor.u32", {thread(), index(distance)}))));
        return out;
    }

    Node shuffled_down(unsigned mask) {
        tree.threads = 32;
        Node shuffle =
            make_node(Kind::collective, shape_of(Type::u32), thread(), index(mask), index(3));
        shuffle.style = std::uint8_t(Collective::shuffle_down);
        shuffle.bits = 8;
        return declared(shuffle.shape, shuffle);
    }

    void add_atomic(Atomic atomic, const Node& totals) {
        Node update = make_statement(Kind::atomic, at(totals, index(0)), input({5, -7, 9}));
        update.style = std::uint8_t(atomic);
        add(update);
    }
    Node common_total() {
        return tree.read(tree.add_variable(
            {tree.shapes.array(int_shape, 1), Home::common, std::make_shared<const Cells>(1, 0)}));
    }
};

TEST_F(Oracle, LoopsWithBreakAndContinue) {
    const Node n = input({0, 3, 100});
    const Node sum = declared(int_shape, number(0));
    const Node j = declared(int_shape, number(0));
    add(make_statement(Kind::loop, Node{}, op("lt.i32", {j, n}),
                       store(j, op("add.i32", {j, number(1)})),
                       block(when(op("eq.i32", {j, number(1)}), make_statement(Kind::next_turn)),
                             when(op("eq.i32", {j, number(5)}), make_statement(Kind::leave)),
                             store(sum, op("add.i32", {sum, j})))));
    EXPECT_THAT(result(sum), ElementsAre(0, 2, 9));
    EXPECT_THAT(result(j), ElementsAre(0, 3, 5));
}

TEST_F(Oracle, SwitchFallsThroughAndFindsLabelsAfterDefault) {
    const Node x = input({1, 2, 3});
    const Node v = declared(int_shape, number(0));
    const auto arm = [&](Bits label, std::uint8_t is_default, int gain, Node end) {
        Node made = make_statement(
            Kind::arm, block(store(v, op("add.i32", {v, number(gain)})), std::move(end)));
        made.bits = label;
        made.style = is_default;
        return made;
    };
    add(make_statement(Kind::choice, x, arm(1, 0, 1, {}),
                       arm(0, 1, 10, make_statement(Kind::leave)), arm(3, 0, 100, {})));
    EXPECT_THAT(result(v), ElementsAre(11, 10, 100));
}

TEST_F(Oracle, OnlyTheChosenOperandIsEvaluated) {
    const Node d = input({0, 4});
    const Node v =
        declared(int_shape, make_node(Kind::select, int_shape, op("eq.i32", {d, number(0)}),
                                      number(-1), op("div.i32", {number(12), d})));
    EXPECT_THAT(result(v), ElementsAre(-1, 3));
}

TEST_F(Oracle, BitFieldsWrap) {
    const ShapeId shape = tree.shapes.add({.form = Form::record, .fields = {{int_shape, 4}}});
    const Node record = declared(shape, make_node(Kind::list, shape, input({7, 8, 31})));
    EXPECT_THAT(result(declared(int_shape, make_node(Kind::member, int_shape, record))),
                ElementsAre(7, -8, -1));
}

TEST_F(Oracle, CopiesAreLittleEndian) {
    const Node word = declared(int_shape, input({0x04030201}));
    const Node bytes = declared(tree.shapes.vector(Type::u8, 4), std::nullopt);
    add(make_statement(Kind::copy, bytes, word));
    EXPECT_THAT(result(bytes), ElementsAre(1, 2, 3, 4));
}

TEST_F(Oracle, RefusesSignedOverflowInAnyThread) {
    add(store(output(), op("add.i32", {input({1, INT_MAX}), number(1)})));
    EXPECT_EQ(refusal(), "undefined-operation");
    EXPECT_FALSE(expect(program()));
}

TEST_F(Oracle, RefusesAnIndexOutOfBounds) {
    const ShapeId shape = tree.shapes.array(int_shape, 2);
    const Node array = declared(shape, make_node(Kind::list, shape));
    add(store(output(), at(array, input({0, 2}))));
    EXPECT_EQ(refusal(), "out-of-bounds");
}

TEST_F(Oracle, APointerMayRestAtTheEndButNotBeReadThere) {
    const ShapeId shape = tree.shapes.array(int_shape, 2);
    const ShapeId pointer = tree.shapes.pointer(int_shape);
    const Node array = declared(shape, make_node(Kind::list, shape, number(5), number(6)));
    const Node end = declared(pointer, make_node(Kind::address, pointer, at(array, index(2))));
    EXPECT_THAT(result(declared(int_shape, make_node(Kind::pointee, int_shape, end, number(-1)))),
                ElementsAre(6));
    declared(int_shape, make_node(Kind::pointee, int_shape, end, index(0)));
    EXPECT_EQ(refusal(), "out-of-bounds");
}

TEST_F(Oracle, RefusesAnUninitialisedRead) {
    const Node v = declared(int_shape, std::nullopt);
    add(when(op("eq.i32", {input({0, 1}), number(0)}), store(v, number(1))));
    add(store(output(), v));
    EXPECT_EQ(refusal(), "uninitialised");
}

TEST_F(Oracle, RefusesTheBitsOfANan) {
    const Node real = declared(shape_of(Type::f32), make_constant(Type::f32, 0x7FC00000));
    add(make_statement(Kind::copy, declared(int_shape, std::nullopt), real));
    EXPECT_EQ(refusal(), "nan-bits");
}

TEST_F(Oracle, RefusesAnEndlessLoop) {
    add(make_statement(Kind::loop, Node{}, make_constant(Type::boolean, 1), Node{}, Node{}));
    EXPECT_EQ(refusal(), "too-long");
}

TEST_F(Oracle, RefusesAMissingReturn) {
    tree.functions.emplace_back().result = tree.add_variable({int_shape});
    declared(int_shape, Node{.kind = Kind::call, .shape = int_shape, .ref = 1});
    EXPECT_EQ(refusal(), "missing-return");
}

TEST_F(Oracle, ABarrierOrdersAnExchange) {
    EXPECT_EQ(result(exchange(barrier(Reach::block), 33)).at(2), 35);
}

TEST_F(Oracle, AWarpBarrierOrdersAnExchangeInTheWarp) {
    EXPECT_EQ(result(exchange(barrier(Reach::warp), 1)).at(40), 41);
}

TEST_F(Oracle, RefusesAnExchangeWithNoBarrier) {
    exchange({}, 1);
    EXPECT_EQ(refusal(), "race");
}

TEST_F(Oracle, RefusesAWarpBarrierBetweenWarps) {
    exchange(barrier(Reach::warp), 32);
    EXPECT_EQ(refusal(), "race");
}

TEST_F(Oracle, RefusesAStoreAfterAnothersRead) {
    exchange(barrier(Reach::block), 1);
    add(tree.functions[0].body.kids[1]);
    EXPECT_EQ(refusal(), "race");
}

TEST_F(Oracle, RefusesADivergentBarrier) {
    exchange(when(op("lt.u32", {thread(), index(32)}), barrier(Reach::block)), 1);
    EXPECT_EQ(refusal(), "divergent-barrier");
}

TEST_F(Oracle, AShuffleStaysInItsSegment) {
    const std::vector<int> lanes = result(shuffled_down(~0U));
    EXPECT_THAT(std::vector(lanes.begin() + 8, lanes.begin() + 16),
                ElementsAre(11, 12, 13, 14, 15, 13, 14, 15));
}

TEST_F(Oracle, RefusesAMaskThatIsNotTheLanesPresent) {
    shuffled_down(0xFFFF);
    EXPECT_EQ(refusal(), "divergent-collective");
}

TEST_F(Oracle, AtomicsOfOneKindCommuteAndThoseOfTwoRace) {
    const Node total = common_total();
    add_atomic(Atomic::min, total);
    EXPECT_THAT(result(total), ElementsAre(-7));
    add_atomic(Atomic::max, total);
    EXPECT_EQ(refusal(), "race");
}

}  // namespace
}  // namespace miscue::fuzz
