#include <gtest/gtest.h>

#include "base/support/digest.hpp"
#include "fuzz/language/oracle/oracle.hpp"
#include "fuzz/language/tree/usage.hpp"

namespace miscue::fuzz {
namespace {

// If this fails, seeds have a new meaning: raise `language_version`, then the digest.
TEST(Generate, GivesTheSameBytesAnywhere) {
    std::string text;
    for (std::uint64_t seed = 950; seed < 1100; ++seed) {
        text += standalone_source(generate({seed, {}, 90}));
        text +=
            standalone_source(generate({seed, {"cast.i32.u32", "lt.i32", "and.u32", "break"}, 75}));
    }
    EXPECT_EQ(language_version, 1);
    EXPECT_EQ(digest_of(text), "0d20f11659e9444411b3668df0b6fd74");
}

TEST(Generate, ProgramsAreDefinedAndReachEveryConstructAndGroup) {
    std::set<std::string> reached;
    // The last of these seeds may use 16-bit floats.
    for (std::uint64_t seed = 0; seed < 1300; ++seed) {
        const Program program = generate({seed, {}, 90});
        ASSERT_TRUE(is_well_formed(*program)) << seed;
        const Evaluation evaluation = evaluate_program(*program);
        ASSERT_EQ(evaluation.refusal, "") << seed;
        ASSERT_TRUE(program->known_result && evaluation.cells == *program->known_result) << seed;
        ASSERT_FALSE(expect(program)->outputs.empty()) << seed;
        for (const auto& [name, count] : features_of(program)) {
            reached.insert(name);
            if (const Operation* operation = find_operation(name)) reached.insert(operation->group);
        }
    }
    std::vector<std::string> wanted{"branch",         "switch",        "loop",
                                    "break",          "continue",      "return",
                                    "unroll",         "short-circuit", "call",
                                    "call.noinline",  "array",         "dynamic-index",
                                    "vector",         "struct",        "struct.packed",
                                    "struct.aligned", "struct.select", "bit-field",
                                    "union",          "memcpy",        "pointer",
                                    "pointer.select", "pointer.walk",  "pointer.compare",
                                    "shared",         "parameter",     "constant-memory",
                                    "thread-index",   "__syncthreads", "__syncwarp",
                                    "add.i32",        "mul.i64",       "neg.i32"};
    for (auto c = 0; c <= int(Collective::block_or); ++c)
        wanted.emplace_back(name_of(Collective(c)));
    for (auto a = 0; a <= int(Atomic::bit_xor); ++a) wanted.emplace_back(name_of(Atomic(a)));
    for (const Operation& operation : operations()) wanted.push_back(operation.group);
    for (const std::string& name : wanted) EXPECT_TRUE(reached.contains(name)) << name;
}

TEST(Generate, LeavesOutAnyFeatureOnRequest) {
    for (std::uint64_t seed = 0; seed < 300; ++seed) {
        Request request{seed, {}, 90};
        std::size_t position = seed;
        for (const auto& [name, count] : features_of(generate(request))) {
            if (position++ % 4 == 0) request.without.insert(name);
        }
        const Program program = generate(request);
        ASSERT_TRUE(expect(program));
        EXPECT_GT(program->threads, 1) << "no draft of seed " << seed << " would do";
        for (const auto& [name, count] : features_of(program)) {
            EXPECT_FALSE(request.without.contains(name)) << name << " in seed " << seed;
        }
    }
}

TEST(Generate, UsesNothingFromALaterArch) {
    for (std::uint64_t seed = 1024; seed < 1324; ++seed) {
        const Program program = generate({seed, {}, 75});
        EXPECT_EQ(batch_source({&program, 1}).find("bf16.h"), std::string::npos);
        for (const auto& [name, count] : features_of(program)) {
            const Operation* operation = find_operation(name);
            EXPECT_LE(operation ? operation->min_arch : 0, 75) << name;
            EXPECT_FALSE(name.starts_with("__reduce_")) << name;
        }
    }
}

}  // namespace
}  // namespace miscue::fuzz
