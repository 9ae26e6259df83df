#include <gmock/gmock.h>

#include <algorithm>

#include "fuzz/language/tree/usage.hpp"
#include "tests/fuzz/language/sketch.hpp"

namespace miscue::fuzz {
namespace {

using Edits = Sketch;

/// Whether a compiler that got every bit of this operation's result wrong would be found out.
bool shows_fault(const Program& program, const std::string& feature) {
    const Operation* right = find_operation(feature);
    Operation wrong = *right;
    wrong.evaluate = [&](const Bits* operands) {
        return std::optional(~right->evaluate(operands).value_or(0) & mask_of(right->result));
    };
    auto miscompiled = std::make_shared<Tree>(*program);
    miscompiled->known_result.reset();
    walk_tree(*miscompiled, [&](Node& node) {
        if (node.operation == right) node.operation = &wrong;
    });
    const auto expected = expect(program);
    const auto actual = expect(miscompiled);
    return expected && actual && !differences(*expected, actual->memory).empty();
}

/// Takes each edit that keeps those faults in sight, until none is left.
Program reduced_around(Program program, const std::vector<std::string>& features) {
    for (bool changed = true; std::exchange(changed, false);) {
        for (const Edit& edit : edits_of(program)) {
            const Program next = edited(program, {&edit, 1});
            const auto shows = [&](const std::string& feature) {
                return shows_fault(next, feature);
            };
            if (next == program || !std::ranges::all_of(features, shows)) continue;
            program = next;
            changed = true;
            break;
        }
    }
    return program;
}

TEST_F(Edits, LowerTheComplexityAloneAndTogether) {
    Random random(1);
    std::size_t changes = 0;
    for (std::uint64_t seed = 0; seed < 150; ++seed) {
        const Program program = generate({seed, {}, 90});
        const std::vector<Edit> edits = edits_of(program);
        std::vector<Edit> chosen;
        while (chosen.size() < 10) {
            chosen.push_back(random.pick(edits));
            const Program next = edited(program, chosen);
            if (next == program) continue;
            ++changes;
            ASSERT_LT(complexity_of(next), complexity_of(program));
            ASSERT_TRUE(is_well_formed(*next));
            std::set<std::uint32_t> ids;
            walk_tree(*next, [&](const Node& node) { ASSERT_TRUE(ids.insert(node.id).second); });
        }
    }
    EXPECT_GT(changes, 1400);
}

TEST_F(Edits, ComeDownToTheOneOperationThatMatters) {
    for (const std::string feature : {"mul.i32", "shr.u16", "max.i64", "__brev"}) {
        for (std::uint64_t seed = 0, found = 0; found < 3; ++seed) {
            const Program program = generate({seed, {}, 90});
            if (!features_of(program).contains(feature) || !shows_fault(program, feature)) continue;
            ++found;
            const Program least = reduced_around(program, {feature});
            EXPECT_THAT(features_of(least), testing::ElementsAre(testing::Pair(feature, 1)))
                << batch_source({&least, 1});
        }
    }
}

TEST_F(Edits, AValueIsFollowedThroughMemory) {
    const Node in = input({1, 2, 3});
    const Node slots = declared(tree.shapes.array(int_shape, 3), std::nullopt, Home::shared);
    const Node pair = output(tree.shapes.vector(Type::i32, 2));
    add(store(at(slots, thread()), op("neg.i32", {in})));
    add(store(tree.part_of(pair, 1), op("not.i32", {at(slots, thread())})));
    const Program least = reduced_around(program(), {"neg.i32", "not.i32"});
    EXPECT_THAT(batch_source({&least, 1}), testing::HasSubstr("out0[i] = ~-in0[i];"));
    EXPECT_EQ(features_of(least).size(), 2);
}

TEST_F(Edits, ANewInputHoldsWhatTheExpressionDid) {
    const Node in = input({1, 2, 3});
    add(store(output(), op("neg.i32", {op("mul.i32", {in, in})})));
    const Program whole = program();
    std::size_t found = 0;
    for (const Edit& edit : edits_of(whole)) {
        const Program next = edited(whole, {&edit, 1});
        const bool is_same = expect(next)->memory.allocations.back().bytes ==
                             expect(whole)->memory.allocations.back().bytes;
        found +=
            is_same && features_of(next) == std::map<std::string, unsigned>{{"neg.i32", 1}} ? 1 : 0;
    }
    EXPECT_EQ(found, 1);
}

TEST_F(Edits, OneThatNoLongerAppliesIsSkipped) {
    const Program program = generate({5, {}, 90});
    const Edit first = edits_of(program).front();
    const Program once = edited(program, {&first, 1});
    ASSERT_NE(once, program);
    EXPECT_EQ(edited(once, {&first, 1}), once);
}

TEST_F(Edits, NarrowingKeepsTheThreadsResultAndTheText) {
    const Node in = input({1, 2, 3});
    add(store(output(), op("mul.i32", {in, in})));
    const Program whole = program();
    const Program one = narrowed(whole, 2);
    EXPECT_EQ(expect(one)->memory.allocations.back().bytes, (Bytes{9, 0, 0, 0}));
    EXPECT_EQ(batch_source({&one, 1}), batch_source({&whole, 1}));
}

TEST_F(Edits, NarrowedProgramsStayDefined) {
    std::set<unsigned> sizes;
    for (std::uint64_t seed = 0; seed < 300; ++seed) {
        const Program program = narrowed(generate({seed, {}, 90}), 40);
        ASSERT_TRUE(expect(program)) << seed;
        sizes.insert(program->threads);
    }
    EXPECT_THAT(sizes, testing::IsSupersetOf({1, 32, 41, 128}));
}

}  // namespace
}  // namespace miscue::fuzz
