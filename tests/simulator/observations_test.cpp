#include "tests/simulator/ptx_kernel.hpp"

#include <fmt/core.h>

namespace miscue::simulator::ptx {
namespace {

using testing::ElementsAre;

Simulation observed(PtxKernel kernel) {
    kernel.options.observe = true;
    Simulation simulation = simulate(*parse_module(kernel.text()), kernel.launch(), kernel.options);
    EXPECT_TRUE(ended(simulation.outcome, Ending::finished)) << kernel.body;
    return simulation;
}

Observations seen_in(const std::string& body, std::uint32_t threads = 1) {
    return observed({body, "", threads}).observations;
}

TEST(Freedoms, FollowTheInstructions) {
    const auto of = [](const std::string& body) {
        const Freedoms found = observed({"mov.f32 %f0, 1.0;" + body, "", 1}).freedoms;
        return std::string(found.floats ? "f" : "") + (found.contraction ? "c" : "") +
               (found.approximation ? "a" : "") + (found.order ? "o" : "") +
               (found.clock ? "t" : "") + (found.hardware ? "h" : "");
    };
    EXPECT_EQ(of("st.f32 [%data], %f0; red.add.u32 [%data], 1;"), "");
    EXPECT_EQ(of("mul.rn.f32 %f0, %f0, %f0; add.f32 %f0, %f0, %f0;"), "f");
    EXPECT_EQ(of("mul.f32 %f0, %f0, %f0; add.f32 %f0, %f0, %f0;"), "fc");
    EXPECT_EQ(of("mul.sat.f32 %f0, %f0, %f0; add.f32 %f0, %f0, %f0;"), "f");
    EXPECT_EQ(of("mul.f32 %f0, %f0, %f0; add.sat.f32 %f0, %f0, %f0;"), "fc");
    EXPECT_EQ(of("ex2.approx.f32 %f0, %f0;"), "fa");
    EXPECT_EQ(of("atom.add.u32 %v, [%data], 1;"), "o");
    EXPECT_EQ(of("red.add.f32 [%data], %f0;"), "fo");
    EXPECT_EQ(of("ld.volatile.u32 %v, [%data];"), "o");
    EXPECT_EQ(of("mov.u32 %v, %clock;"), "t");
    EXPECT_EQ(of("activemask.b32 %v;"), "h");
}

TEST(Observations, ListTheLinesThatRanAndTheLastWrite) {
    PtxKernel kernel{R"(
        .loc 1 1 0
        st.u32 [%out], 1; bra end;
        .loc 1 2 0
        mov.u32 %v, 2;
    end:
        .loc 1 3 0)",
                     ".file 1 \"a.cu\""};
    kernel.options.watched_address = output_address + 4 * 7 + 2;
    const Observations seen = observed(kernel).observations;
    EXPECT_THAT(seen.executed_lines, ElementsAre(SourcePlace{"a.cu", 1}, SourcePlace{"a.cu", 3}));
    ASSERT_TRUE(seen.last_write);
    EXPECT_THAT(seen.last_write->places, ElementsAre(SourcePlace{"a.cu", 3}));
    EXPECT_EQ(seen.last_write->thread.thread.x, 7);
    EXPECT_FALSE(seen.used_local_memory);
}

TEST(Observations, FindAccessesAsAnotherType) {
    for (const std::string place : {"%data", "own", "tile"}) {
        const auto count = [&](const std::string& load) {
            return seen_in(
                       fmt::format(".local .u32 own[2]; .shared .u32 tile[2]; st.f32 [{0}], 1.0;"
                                   "{1}, [{0}]; add.u32 %r2, %r1, 1;",
                                   place, load))
                .retyped_accesses.size();
        };
        EXPECT_EQ(count("ld.u32 %r0"), 1) << place;
        EXPECT_EQ(count("ld.u16 %r0"), 1);
        EXPECT_EQ(count("ld.b32 %r1"), 1);
        EXPECT_EQ(count("ld.b32 %r0") + count("ld.f32 %r0") + count("ld.u8 %r0"), 0);
    }
}

TEST(Observations, TellComputedLocalAddressesFromFixedOnes) {
    const auto with_offset = [](const std::string& offset) {
        return seen_in(
                   ".local .u32 own[4]; st.local.u32 [own], 1; mov.u64 %d0, own;"
                   "cvta.local.u64 %d1, %d0; mov.u64 %d3, 4; add.u64 %d2, %d1, " +
                   offset + "; st.u32 [%d2+4], 1;")
            .used_local_memory;
    };
    EXPECT_FALSE(with_offset("4"));
    EXPECT_TRUE(with_offset("%d3"));
}

TEST(Observations, ForgetTheLocalsOfACallThatEnded) {
    const PtxKernel kernel{"call f, (); call g, ();",
                           ".func f() { .local .u32 x; st.local.f32 [x], 1.0; ret; }"
                           ".func g() { .local .u32 x; st.local.u32 [x], 1; ret; }"};
    EXPECT_TRUE(observed(kernel).observations.retyped_accesses.empty());
}

TEST(Observations, FindNonCoherentLoadsOfWrittenBytes) {
    const std::string load = "ld.global.nc.u32 %v, [%data];";
    EXPECT_EQ(seen_in(load + "st.u32 [%data], 1;").stale_reads.size(), 1);
    EXPECT_EQ(seen_in("st.u8 [%data+3], 1;" + load).stale_reads.size(), 1);
    EXPECT_EQ(seen_in(load + "st.u32 [%data+4], 1;").stale_reads.size(), 0);
}

TEST(Observations, FindVolatileAccessesThatWouldRace) {
    const auto count = [](const std::string& between) {
        return seen_in("setp.eq.u32 %p0, %t, 0; @%p0 st.volatile.u32 [%data], 1;" + between +
                           "ld.volatile.u32 %v, [%data];",
                       2)
            .volatile_races.size();
    };
    EXPECT_EQ(count(""), 2);
    EXPECT_EQ(count("bar.warp.sync 3;"), 0);
}

TEST(Observations, FindArithmeticThatMayBeUndefined) {
    for (const char* body :
         {"add.s32 %v, 0x7FFFFFFF, 1;", "sub.s64 %d0, 0x8000000000000000, 1;",
          "mad.lo.s32 %v, 65536, 32768, -1;", "neg.s32 %v, 0x80000000;", "shl.b32 %v, 1, 32;",
          "rem.u32 %v, 1, 0;", "div.s32 %v, 0x80000000, -1;", "cvt.rzi.s32.f32 %v, 3e9;",
          "cvt.rzi.u32.f64 %v, -1.0;"}) {
        EXPECT_EQ(seen_in(body).doubtful_arithmetic.size(), 1) << body;
    }
    EXPECT_TRUE(seen_in("add.s32 %v, -1, 1; mul.wide.s32 %d0, 65536, 65536; shl.b64 %d0, 1, 63;"
                        "div.u32 %v, 0x80000000, -1; cvt.rzi.u32.f32 %v, -0.5;")
                    .doubtful_arithmetic.empty());
}

TEST(LibraryCode, MayBranchOnGarbageAndRaceWithItself) {
    const auto run = [](const std::string& caller, const std::string& body) {
        const PtxKernel kernel{".loc 1 1 0\n call f, ();", ".global .u32 cell; .file 1 \"" +
                                                               caller + R"("
            .file 2 "/cuda/include/cub/thread/thread_load.cuh"
            .func f() { .reg .pred %q; .loc 2 1 0 )" + body + " ret; }"};
        const Simulation simulation = simulate(*parse_module(kernel.text()), kernel.launch(), {});
        return simulation.excused ? "excused" : simulation.outcome.cause;
    };
    const std::string race = "st.u32 [cell], %tid.x;";
    EXPECT_EQ(run("/cuda/include/cub/device/kernels.cuh", race), "excused");
    EXPECT_EQ(run("/home/cub/main.cu", race), "race");
    EXPECT_EQ(run("/home/cub/main.cu", "@%q ret;"), "excused");
}

TEST(LibraryCode, ARaceInAHeaderNamesTheCallers) {
    const PtxKernel kernel{".loc 1 7 0 call f, (); .loc 1 8 0 call f, ();",
                           R"(.global .u32 cell; .file 1 "a.cu" .file 2 "/usr/include/b.h"
        .func f() { .reg .b32 %x; .loc 2 1 0 atom.add.u32 %x, [cell], 1; ld.u32 %x, [cell]; ret; })"};
    EXPECT_TRUE(ended(
        kernel.run(), Ending::fault, "race",
        {"thread (0,0,0) of block (0,0,0) at a.cu:7", "(31,0,0) of block (0,0,0) at a.cu:7"}));
}

TEST(Simulations, SayWhenMemoryRunsOut) {
    const PtxKernel kernel{"ld.u8 %v, [huge];", ".global .b8 huge[1500000000];"};
    const Simulation simulation = simulate(*parse_module(kernel.text()), kernel.launch(), {});
    EXPECT_EQ(simulation.outcome.ending, Ending::unsupported);
    EXPECT_TRUE(simulation.ran_out_of_memory);
}

}  // namespace
}  // namespace miscue::simulator::ptx
