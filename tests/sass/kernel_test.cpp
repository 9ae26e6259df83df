// Whole kernels: against a GPU's answers, and with their machine code edited to plant faults.
#include <cstring>
#include <regex>

#include "tests/sass/probes/whole_kernels.hpp"
#include "tests/sass/tools.hpp"

namespace miscue::sass_probes {
namespace {

using testing::HasSubstr;

std::uint32_t word_of(const sass::Simulation& simulation, std::size_t index) {
    std::uint32_t word = 0;
    std::memcpy(&word, &simulation.outcome.memory.allocations.at(0).bytes.at(4 * index), 4);
    return word;
}

class Breadth : public WithTools, public testing::WithParamInterface<const char*> {};

TEST_P(Breadth, GivesTheGpusAnswers) {
    Words flags{"-DWITH_TRAP"};
    for (const std::string_view flag : split(GetParam(), ' ')) flags.emplace_back(flag);
    const Built built = build(read_file(sass_tests / "programs/breadth.cu"), flags);
    const auto module = sass::load_module(built.cubin, built.listing);
    const KernelRecord record = parse_kernel_record(read_file(sass_tests / "kernels.record"));
    ASSERT_EQ(kernels_in(built.cubin).size(), record.size());
    for (const auto& [kernel, answer] : record) {
        for (const std::uint64_t seed : {0, 1, 7}) {
            const Outcome outcome =
                sass::simulate(*module, launch_of_kernel(kernel), {{.schedule_seed = seed}})
                    .outcome;
            EXPECT_EQ(kernel_answer(outcome), answer) << kernel << ": " << outcome.message;
        }
    }
}

INSTANTIATE_TEST_SUITE_P(Each, Breadth,
                         testing::Values("-arch=sm_90", "-arch=sm_90 -G", "-arch=sm_90 -Xptxas -O0",
                                         "-arch=sm_90 -rdc=true -dlink", "-arch=sm_80",
                                         "-arch=sm_86 -G"),
                         [](const auto& flags) {
                             return std::regex_replace(flags.param + 6, std::regex("\\W+"), "_");
                         });

class Edited : public WithTools {
protected:
    /// Builds a kernel around `body`, and runs it with the first match of `pattern` replaced.
    sass::Simulation run(const std::string& body, const std::string& pattern,
                         const std::string& replacement, const sass::Setup& setup = {}) {
        if (body != body_) {
            body_ = body;
            built_ = build(
                "extern \"C\" __global__ void k(unsigned* out, const unsigned* in) {\n"
                "const unsigned t = threadIdx.x;\n" +
                    body + "\n}\n",
                {"-arch=sm_90"});
        }
        const std::string listing =
            std::regex_replace(built_.listing, std::regex(pattern), replacement,
                               std::regex_constants::format_first_only);
        EXPECT_TRUE(pattern.empty() || listing != built_.listing) << built_.listing;
        return sass::simulate(*sass::load_module(built_.cubin, listing), launch_of_kernel("k"),
                              setup);
    }

    Outcome with_popc_as(const std::string& instruction, const sass::Setup& setup = {}) {
        return run("out[t] = __popc(in[t]);", "POPC (R\\d+), (R\\d+)", instruction, setup).outcome;
    }

private:
    std::string body_;
    Built built_;
};

TEST_F(Edited, WhatIsNotModelledIsUnsupportedAndNamed) {
    for (const auto& [instruction, name] :
         {std::pair{"FROB $1, $2", "the opcode `FROB`"},
          {"POPC.ODD $1, $2", "the suffix `.ODD`"},
          {"POPC $1, $2.B1", "the selector `.B1`"},
          {"POPC $1, |$2|", "the kind of an operand"},
          {"POPC $1, $2, $2", "operand 3"},
          {"POPC $1", "the lack of an operand"},
          {"POPC $1, R999", "the operand `R999`"},
          {"S2R $1, SR_VIRTID", "`SR_VIRTID`"},
          {"LDC $1, c[0x0][0x10c]", "the driver's constant at 0x10c"}}) {
        const Outcome outcome = with_popc_as(instruction, {.trusts_model = true});
        EXPECT_EQ(outcome.ending, Ending::unsupported) << instruction;
        EXPECT_THAT(outcome.message, HasSubstr(name));
    }
    EXPECT_EQ(with_popc_as("@!PT FROB $1, $2").ending, Ending::finished);
}

TEST_F(Edited, AFormThatNoGpuConfirmedRunsOnlyOnTrust) {
    // No GPU has a logic operation with a literal in that place.
    const std::string unheard_of = "LOP3.LUT $1, 0x1, $2, RZ, 0xc0, !PT";
    const Outcome outcome = with_popc_as(unheard_of);
    EXPECT_EQ(outcome.ending, Ending::unsupported);
    EXPECT_THAT(outcome.message, HasSubstr("`LOP3.LUT/6#1:int` is not established"));
    EXPECT_EQ(with_popc_as(unheard_of, {.trusts_model = true}).ending, Ending::finished);
}

TEST_F(Edited, AnUnwrittenRegisterCountsOnlyWhereItsValueMatters) {
    const Outcome harmless = with_popc_as("LOP3.LUT $1, $2, R40, R40, 0xf0, !PT");
    EXPECT_THAT(harmless.memory.allocations[0].undefined, testing::IsEmpty());

    const Outcome half = with_popc_as("PRMT $1, $2, 0x7610, R40");
    EXPECT_EQ(half.ending, Ending::finished);
    EXPECT_THAT(half.message, HasSubstr("R40 in `PRMT"));
    const Bytes& undefined = half.memory.allocations[0].undefined;
    ASSERT_FALSE(undefined.empty());
    EXPECT_EQ(Bytes(undefined.begin(), undefined.begin() + 4), (Bytes{0, 0, 0xFF, 0xFF}));

    EXPECT_THAT(with_popc_as("SEL $1, $2, RZ, P5").message, HasSubstr("P5 in `SEL"));
    EXPECT_THAT(with_popc_as("MOV $1, UR30").message, HasSubstr("UR30 in `MOV"));
    EXPECT_EQ(with_popc_as("@P5 BPT.TRAP 0x1").cause, "uninitialised");
}

TEST_F(Edited, WildCodeFaults) {
    EXPECT_EQ(with_popc_as("RET.ABS.NODEC RZ 0x0").cause, "invalid-jump");
    EXPECT_EQ(run("out[t] = 1;", "EXIT ;([^]*)BRA `\\S+;", "NOP ;$1NOP ;").outcome.cause,
              "invalid-jump");
    EXPECT_EQ(run("out[t] = 1;", "\\.64\\]", ".64+0x2]").outcome.cause, "misaligned");
    EXPECT_EQ(run("out[t] = 1;", "\\.64\\]", ".64+0x2000]").outcome.cause, "out-of-bounds");
    EXPECT_EQ(run("out[t] = 1;", "EXIT", "NOP", {{.instruction_budget = 100'000}}).outcome.ending,
              Ending::timeout);
}

TEST_F(Edited, LanesStayApartWithoutTheirConvergenceBarrier) {
    const std::string body =
        "unsigned x = in[t]; while (x % 5 != 0) x /= 2;\n"
        "out[t] = __activemask(); out[256 + t] = x;";
    EXPECT_EQ(word_of(run(body, "", ""), 0), ~0U);
    EXPECT_NE(word_of(run(body, "BSYNC B0", "NOP"), 0), ~0U);
}

TEST_F(Edited, AReturnNeedsItsSecondPredicateToo) {
    const std::string body =
        "struct Called { static __device__ __noinline__ unsigned f(unsigned x) { return x + 7; } };"
        "out[t] = Called::f(t);";
    const sass::Setup setup{.options = {.instruction_budget = 100'000}, .trusts_model = true};
    EXPECT_EQ(word_of(run(body, "RET.REL.NODEC", "$& PT,", setup), 1), 8);
    // A branch to itself follows.
    EXPECT_EQ(run(body, "RET.REL.NODEC", "$& !PT,", setup).outcome.ending, Ending::timeout);
}

TEST_F(Edited, TheStackAndUnwrittenSharedMemoryCanBeMoved) {
    const std::string body =
        "__shared__ volatile unsigned words[2]; words[0] = 5; out[0] = words[0];"
        "out[1] = words[1]; out[2] = __popc(in[0]);";
    const auto leak = [&](bool moves) {
        return run(body, "POPC (R\\d+), R\\d+", "MOV $1, R1", {.moves_leftovers = moves});
    };
    EXPECT_EQ(word_of(leak(true), 0), 5);
    EXPECT_NE(word_of(leak(true), 1), word_of(leak(false), 1));
    EXPECT_NE(word_of(leak(true), 2) % 256, word_of(leak(false), 2) % 256);
}

TEST_F(WithTools, OneLoadFetchesNeighbouringConstants) {
    const Built built = build(R"(
        __constant__ int first = 3, second = 5;
        extern "C" __global__ void k(unsigned long long* out, const unsigned* in) {
            const int* const volatile place = &first;
            *out = *reinterpret_cast<const unsigned long long*>(place);
            out[1] = second;
        })",
                              {"-arch=sm_90"});
    const sass::Simulation simulation =
        sass::simulate(*sass::load_module(built.cubin, built.listing), launch_of_kernel("k"), {});
    EXPECT_EQ(word_of(simulation, 0), 3);
    EXPECT_EQ(word_of(simulation, 1), 5);
}

TEST_F(WithTools, EndlessRecursionOverflowsTheStackAndDeepRecursionDoesNot) {
    const Built built = build(R"(
        __device__ __noinline__ unsigned down(unsigned n, unsigned* out) {
            return n == 0 ? 0 : (out[1] += down(n - 1, out)) % 3 + n;
        }
        extern "C" __global__ void deep(unsigned* out, const unsigned*) {
            if (threadIdx.x + blockIdx.x == 0) out[0] = down(2000, out);
        }
        extern "C" __global__ void endless(unsigned* out, const unsigned*) { out[0] = down(~0U, out); })",
                              {"-arch=sm_90"});
    const auto module = sass::load_module(built.cubin, built.listing);
    EXPECT_EQ(sass::simulate(*module, launch_of_kernel("deep"), {}).outcome.ending,
              Ending::finished);
    EXPECT_EQ(sass::simulate(*module, launch_of_kernel("endless"), {}).outcome.cause,
              "stack-overflow");
    EXPECT_THROW(sass::simulate(*module, launch_of_kernel("absent"), {}), std::invalid_argument);
}

}  // namespace
}  // namespace miscue::sass_probes
