// What every row of the table owes to the interpreter. Its results are judged by the conformance
// test, against a GPU.
#include "simulator/ptx/values/table.hpp"

#include <gtest/gtest.h>

#include <functional>
#include <set>

#include "tests/simulator/math/awkward_values.hpp"
#include "tests/simulator/values/evaluate.hpp"

namespace miscue::simulator::ptx::values {
namespace {

using FormCheck = std::function<void(const Form&, const ValueOp&, std::vector<Lanes>& sources)>;

std::uint64_t random_value(math::AwkwardValues& random, const TypeInfo& type) {
    if (!type.is_float()) return random.integer(type.bits);
    const std::uint64_t low = random.floating(type.format);
    return type.elements == 1 ? low : low | random.floating(type.format) << type.element_bits();
}

void for_each_form(const FormCheck& check) {
    math::AwkwardValues random(4);
    for (const InstructionGroup& group : instruction_groups()) {
        for (const Instruction& instruction : group.instructions) {
            for (const Form& form : forms_of(instruction)) {
                SCOPED_TRACE(form.opcode);
                std::vector<Lanes> sources;
                for (const Type type : form.sources) {
                    for (auto& value : sources.emplace_back())
                        value = random_value(random, info(type));
                }
                check(form, find_value_op(form.opcode, form.operand_count).value(), sources);
            }
        }
    }
}

TEST(Table, EachFormBelongsToOneRow) {
    std::set<std::pair<std::string, int>> seen;
    for_each_form([&](const Form& form, const ValueOp& op, std::vector<Lanes>&) {
        EXPECT_TRUE(seen.emplace(form.opcode, form.operand_count).second);
        EXPECT_TRUE(op.run == form.routine.vector || op.run == form.routine.portable);
    });
}

TEST(Table, PortableAndVectorRoutinesAgree) {
    if (!host_has_vectors()) GTEST_SKIP() << "this host runs only the portable routines";
    for_each_form([](const Form& form, const ValueOp& op, std::vector<Lanes>& sources) {
        ValueOp portable = op;
        portable.run = form.routine.portable;
        EXPECT_EQ(run_on_lanes(portable, sources), run_on_lanes(op, sources));
    });
}

TEST(Table, AResultMayBeASource) {
    for_each_form([](const Form&, const ValueOp& op, std::vector<Lanes>& sources) {
        EXPECT_EQ(run_on_lanes(op, sources, {}, true), run_on_lanes(op, sources));
    });
}

TEST(Table, BitsAboveASourceAreIgnored) {
    for_each_form([](const Form&, const ValueOp& op, std::vector<Lanes>& sources) {
        const auto clean = run_on_lanes(op, sources);
        for (std::size_t index = 0; index < sources.size(); ++index) {
            if (op.sources[index].bits >= 32) continue;
            for (auto& value : sources[index]) value |= ~std::uint64_t{0} << op.sources[index].bits;
        }
        EXPECT_EQ(run_on_lanes(op, sources), clean);
    });
}

TEST(Table, ANarrowResultFillsItsWord) {
    for_each_form([](const Form&, const ValueOp& op, std::vector<Lanes>& sources) {
        const OperandType& type = op.results[0];
        if (type.bits >= 32) return;
        const Lanes results = run_on_lanes(op, sources)[0];
        for (const std::uint64_t value : results) {
            const bool negative = type.is_signed && (value >> (type.bits - 1) & 1) != 0;
            ASSERT_EQ(value >> type.bits, negative ? ~0U >> type.bits : 0);
        }
    });
}

TEST(Table, InactiveLanesDoNotChangeActiveOnes) {
    for_each_form([](const Form&, const ValueOp& op, std::vector<Lanes>& sources) {
        const Lanes all = run_on_lanes(op, sources)[0];
        const Lanes two = run_on_lanes(op, sources, {.active = 0x8000'0004})[0];
        EXPECT_EQ(std::pair(two[2], two[31]), std::pair(all[2], all[31]));
    });
}

TEST(Table, OnlyApproximateFormsFollowTheVariation) {
    for_each_form([](const Form&, const ValueOp& op, std::vector<Lanes>& sources) {
        const auto low = run_on_lanes(op, sources, {.variation = {Variation::Approximation::low}});
        const auto high =
            run_on_lanes(op, sources, {.variation = {Variation::Approximation::high}});
        EXPECT_EQ(low != high, op.approximate);
    });
}

}  // namespace
}  // namespace miscue::simulator::ptx::values
