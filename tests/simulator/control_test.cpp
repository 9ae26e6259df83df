// Divergence, calls, forward progress and limits.
#include <atomic>
#include <set>
#include <thread>

#include "tests/simulator/ptx_kernel.hpp"

namespace miscue::simulator::ptx {
namespace {

TEST(Control, LanesLeaveALoopAtDifferentTimes) {
    const PtxKernel kernel{.body = R"(
        mov.u32 %r0, 0;
    again:
        add.u32 %v, %v, %r0;
        add.u32 %r0, %r0, 1;
        setp.le.u32 %p0, %r0, %t;
        @%p0 bra again;)",
                           .threads = 45,
                           .blocks = 3};
    EXPECT_EQ(kernel.output(), tabulate(135, [](auto t) { return t * (t + 1) / 2; }));
}

TEST(Control, AGuardedInstructionLeavesOtherLanesAlone) {
    const PtxKernel kernel{R"(
        setp.lt.u32 %p0|%p1, %t, 5;
        mov.u64 %d0, 100;
        @%p0 mov.u64 %d0, 200;
        @!%p1 add.u32 %v, %t, 1;
        @%p0 setp.eq.u32 %p1, %t, 2;
        cvt.u32.u64 %r0, %d0;
        @%p1 add.u32 %v, %v, %r0;)"};
    EXPECT_EQ(kernel.output(), tabulate(32, [](auto t) {
                  return t >= 5 ? 100 : t == 2 ? 203 : t + 1;
              }));
}

TEST(Control, LanesRejoinWhereverTheCompilerPutTheBlocks) {
    const PtxKernel kernel{R"(
        mov.u32 %r0, 0;
        bra head;
    join:
        activemask.b32 %v;
        bra end;
    body:
        add.u32 %r0, %r0, 1;
    head:
        setp.ge.u32 %p0, %r0, %t;
        @%p0 bra join;
        bra body;
    end:)"};
    EXPECT_EQ(kernel.output(), Values(32, ~0U));
}

TEST(Control, ALoopMayHaveTwoEntries) {
    const PtxKernel kernel{R"(
        and.b32 %r0, %t, 1;
        setp.eq.u32 %p0, %r0, 1;
        @%p0 bra second;
    first:
        add.u32 %v, %v, 10;
    second:
        add.u32 %v, %v, 1;
        setp.lt.u32 %p1, %v, 30;
        @%p1 bra first;)"};
    EXPECT_EQ(kernel.output(), tabulate(32, [](auto t) { return 33 + t % 2; }));
}

TEST(Control, BranchesThroughATable) {
    const auto kernel = [](const std::string& modulus) {
        return PtxKernel{"rem.u32 %r0, %t, " + modulus + R"(;
            table: .branchtargets zero, one, two;
            brx.idx %r0, table;
            two: add.u32 %v, %v, 100;
            one: add.u32 %v, %v, 10;
            zero: add.u32 %v, %v, 1;)"};
    };
    EXPECT_EQ(kernel("3").output(), tabulate(32, [](auto t) { return Values{1, 11, 111}[t % 3]; }));
    EXPECT_TRUE(faults(kernel("4"), "invalid-jump", {"thread (3,0,0)"}));
}

constexpr const char* triangle_function = R"(
    .func (.param .b32 sum) triangle(.param .b32 n)
    {
        .reg .pred %p; .reg .b32 %n, %s;
        ld.param.b32 %n, [n];
        mov.b32 %s, 0;
        setp.eq.u32 %p, %n, 0;
        @%p bra done;
        {
            .param .b32 in; .param .b32 result;
            sub.u32 %s, %n, 1;
            st.param.b32 [in], %s;
            call (result), triangle, (in);
            ld.param.b32 %s, [result];
        }
        add.u32 %s, %s, %n;
    done:
        st.param.b32 [sum], %s;
        ret;
    }
    .func (.param .b32 twice) double(.param .b32 n)
    {
        .reg .b32 %n;
        ld.param.b32 %n, [n];
        add.u32 %n, %n, %n;
        st.param.b32 [twice], %n;
    })";

std::string call_with(const std::string& argument, const std::string& callee) {
    return "{ .param .b32 a; .param .b32 r; st.param.b32 [a], " + argument +
           "; shape: .callprototype (.param .b32 _) _ (.param .b32 _); call (r), " + callee +
           (callee[0] == '%' ? ", (a), shape;" : ", (a);") + " ld.param.b32 %v, [r]; }";
}

TEST(Control, LanesRecurseToDifferentDepths) {
    const PtxKernel kernel{call_with("%t", "triangle"), triangle_function, 64};
    EXPECT_EQ(kernel.output(), tabulate(64, [](auto t) { return t * (t + 1) / 2; }));
}

TEST(Control, CallsThroughPointersFromAnInitialiser) {
    const PtxKernel kernel{
        R"(
        and.b32 %r0, %t, 1;
        mad.wide.u32 %d0, %r0, 8, functions;
        ld.global.u64 %d1, [%d0];)" +
            call_with("%t", "%d1"),
        triangle_function + std::string(".global .u64 functions[2] = {triangle, double};")};
    EXPECT_EQ(kernel.output(),
              tabulate(32, [](auto t) { return t % 2 ? 2 * t : t * (t + 1) / 2; }));
    EXPECT_TRUE(faults({call_with("%t", "%data")}, "invalid-jump", {"no function"}));
}

TEST(Control, UnboundedRecursionOverflowsTheStack) {
    const PtxKernel kernel{call_with("-1", "triangle"), triangle_function};
    EXPECT_TRUE(ended(kernel.run(), Ending::fault, "stack-overflow", {"called from"}));
}

TEST(Control, AllocaIsBoundedAndCanBeFreed) {
    const auto kernel = [](const std::string& offset) {
        return PtxKernel{R"(
            mov.u32 %r0, 0;
        again:
            stacksave.u64 %d1;
            alloca.u64 %d0, 4096, 16;
            st.local.u32 [%d0+)" +
                         offset + R"(], %t;
            ld.local.u32 %v, [%d0+4092];
            stackrestore.u64 %d1;
            add.u32 %r0, %r0, 1;
            setp.lt.u32 %p0, %r0, 200;
            @%p0 bra again;)"};
    };
    EXPECT_EQ(kernel("4092").output(), tabulate(32, [](auto t) { return t; }));
    EXPECT_TRUE(faults(kernel("4096"), "out-of-bounds"));
    EXPECT_TRUE(faults({"alloca.u64 %d0, 0x100000000;"}, "stack-overflow"));
}

TEST(Control, ASpinLockMakesProgressWithinAndBetweenWarps) {
    PtxKernel kernel{.body = R"(
    retry:
        atom.global.cas.b32 %r0, [%data], 0, 1;
        setp.ne.u32 %p0, %r0, 0;
        @%p0 bra retry;
        membar.gl;
        ld.global.u32 %v, [%data+4];
        add.u32 %r1, %v, 1;
        st.global.u32 [%data+4], %r1;
        membar.gl;
        atom.global.exch.b32 %r0, [%data], 0;)",
                     .threads = 96,
                     .blocks = 3};
    for (const std::uint64_t seed : {0, 1, 2}) {
        kernel.options.schedule_seed = seed;
        EXPECT_THAT(kernel.output(),
                    testing::UnorderedElementsAreArray(tabulate(288, [](auto t) { return t; })));
    }
}

TEST(Control, AThreadMayWaitForALaterBlock) {
    const PtxKernel kernel{.body = R"(
        mad.wide.u32 %d0, %t, 4, %data;
        setp.eq.u32 %p0, %t, 39;
        @%p0 bra publish;
    poll:
        ld.acquire.gpu.u32 %v, [%d0+4];
        setp.eq.u32 %p0, %v, 0;
        @%p0 bra poll;
    publish:
        add.u32 %v, %v, 1;
        st.release.gpu.u32 [%d0], %v;)",
                           .threads = 8,
                           .blocks = 5};
    EXPECT_EQ(kernel.output(), tabulate(40, [](auto t) { return 40 - t; }));
}

TEST(Control, TheSeedVariesTheOrderAndRepeats) {
    PtxKernel kernel{.body = "atom.global.add.u32 %v, [%data], 1;", .threads = 128, .blocks = 4};
    EXPECT_EQ(kernel.output(), tabulate(512, [](auto t) { return t; }));
    std::set<Values> orders;
    for (const std::uint64_t seed : {0, 1, 2, 1, 2}) {
        kernel.options.schedule_seed = seed;
        orders.insert(kernel.output());
    }
    EXPECT_EQ(orders.size(), 3);
}

TEST(Control, EveryMultiprocessorIsCounted) {
    const PtxKernel kernel{.body = "setp.lt.u32 %p0, %smid, %nsmid; selp.u32 %v, 1, 0, %p0;",
                           .blocks = 3};
    EXPECT_EQ(kernel.output(), Values(96, 1));
}

TEST(Control, AnEndlessLoopTimesOut) {
    for (const char* body : {"spin: bra spin;", "spin: bar.sync 0; bra spin;",
                             "spin: ld.volatile.global.u32 %r0, [%data]; bra spin;"}) {
        const PtxKernel kernel{
            .body = body, .threads = 64, .blocks = 3, .options = {.instruction_budget = 500'000}};
        EXPECT_TRUE(ended(kernel.run(), Ending::timeout, "", {"500000", kernel.line_of("spin:")}));
    }
}

TEST(Control, AnotherThreadCanCancel) {
    std::atomic<bool> cancel = false;
    const PtxKernel kernel{.body = "spin: bra spin;",
                           .options = {.instruction_budget = ~0ULL, .cancel = &cancel}};
    const std::jthread canceller([&] { cancel = true; });
    EXPECT_TRUE(ended(kernel.run(), Ending::timeout, "", {"cancelled"}));
}

TEST(Control, CountsTheInstructionsOfEachThread) {
    const PtxKernel kernel{.body = "setp.lt.u32 %p0, %t, 8; @%p0 bra end; mov.u32 %v, 1; end:",
                           .threads = 40};
    // Five come before the body, and a store and the implied `ret` after it.
    EXPECT_EQ(simulate(*parse_module(kernel.text()), kernel.launch(), {}).thread_instructions,
              40 * 9 + 32);
}

TEST(Control, TrapAndExit) {
    const PtxKernel trap{"setp.eq.u32 %p0, %t, 7;\n@%p0 trap;"};
    EXPECT_TRUE(faults(trap, "trap", {"thread (7,0,0)", trap.line_of("trap;")}));
    const PtxKernel exit{"setp.lt.u32 %p0, %t, 7; @%p0 exit; mov.u32 %v, 1;"};
    EXPECT_EQ(exit.output(), tabulate(32, [](auto t) { return t >= 7; }));
}

TEST(Control, ClocksRiseAndSleepMovesThem) {
    const PtxKernel kernel{R"(
        mov.u64 %d0, %globaltimer;
        nanosleep.u32 5000;
        mov.u64 %d1, %globaltimer;
        sub.u64 %d1, %d1, %d0;
        set.ge.u32.u64 %v, %d1, 5000;)"};
    EXPECT_EQ(kernel.output(), Values(32, ~0U));
}

TEST(Control, ProfilerEventsChangeNothing) {
    EXPECT_EQ(PtxKernel{"mov.u32 %v, 7; pmevent 15; pmevent.mask 0xff00;"}.output(), Values(32, 7));
    for (const char* line : {"pmevent 16;", "pmevent.fancy 1;", "pmevent %t;"}) {
        EXPECT_TRUE(ended(PtxKernel{line}.run(), Ending::unsupported)) << line;
    }
}

}  // namespace
}  // namespace miscue::simulator::ptx
